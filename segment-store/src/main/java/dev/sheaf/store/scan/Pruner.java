package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.cache.Pinned;
import dev.sheaf.store.index.BloomFilter;
import dev.sheaf.store.segment.PageList;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentColumn;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/// Removes a segment's rows by its indexes, cheapest step first, and counts what each removed. A
/// filter that a step settles for every remaining row is dropped.
final class Pruner {
  /// Past this many values, testing the column is quicker than uniting bitmaps or probing blooms.
  private static final int MAX_LOOKUPS = 256;

  private final Set<PruningStep> enabled;
  private final SortKeySearch sortKeySearch;
  private final KeyIndexSearch keyIndexSearch;
  private final Cursors cursors;
  private final ScanCounts counts;

  Pruner(
      Set<PruningStep> enabled,
      SortKeySearch sortKeySearch,
      KeyIndexSearch keyIndexSearch,
      Cursors cursors,
      ScanCounts counts) {
    this.keyIndexSearch = keyIndexSearch;
    this.cursors = cursors;
    this.enabled = enabled;
    this.sortKeySearch = sortKeySearch;
    this.counts = counts;
  }

  void prune(Segment segment, Candidates candidates) {
    long rows = candidates.count();
    for (PruningStep step : PruningStep.values()) {
      if (rows == 0 || candidates.filters.isEmpty()) {
        return;
      }
      if (enabled.contains(step)) {
        apply(step, segment, candidates);
        long left = candidates.count();
        counts.remove(step, rows - left);
        rows = left;
      }
    }
  }

  private void apply(PruningStep step, Segment segment, Candidates candidates) {
    if (step == PruningStep.PREFIX_INDEX) {
      sortKeySearch.narrow(segment.sortKey(), segment::column, cursors::of, candidates);
      return;
    }
    if (step == PruningStep.KEY_INDEX) {
      keyIndexSearch.narrow(segment, candidates);
      return;
    }
    for (Iterator<RowFilter> each = candidates.filters.iterator(); each.hasNext(); ) {
      RowFilter filter = each.next();
      if (candidates.ranges.size() == 0
          || !segment.has(filter.columnId)
          || filter.mayNarrow() != (step == PruningStep.RUNTIME_FILTERS)) {
        continue;
      }
      SegmentColumn column = segment.column(filter.columnId);
      Domain domain = filter.domain();
      Match match =
          switch (step) {
            case PARTITIONS, BUCKETS, PREFIX_INDEX, KEY_INDEX -> Match.MAYBE;
            case SEGMENT_ZONE_MAPS -> domain.test(column.zoneMap().bounds());
            case PAGE_ZONE_MAPS -> byPageZoneMaps(column.pages(), domain, candidates);
            case BITMAP_INDEXES -> byBitmapIndex(column, domain, candidates);
            case BLOOM_FILTERS -> byBloomFilters(column, domain, candidates);
            // It may narrow yet, so it is never settled.
            case RUNTIME_FILTERS -> domain.test(column.zoneMap().bounds()).and(Match.MAYBE);
          };
      if (match == Match.NONE) {
        candidates.ranges = new RowRanges();
      } else if (match == Match.ALL) {
        each.remove();
      }
    }
  }

  /// Finds the rows of a lookup in a buffer.
  void prune(BufferedRows buffer, long[] keyHashes, Candidates candidates) {
    long rows = candidates.count();
    keyIndexSearch.narrow(buffer, keyHashes, candidates);
    counts.remove(PruningStep.KEY_INDEX, rows - candidates.count());
  }

  private static Match byPageZoneMaps(PageList pages, Domain domain, Candidates candidates) {
    Set<Match> seen = EnumSet.noneOf(Match.class);
    candidates.ranges =
        candidates.ranges.retainPages(
            pages,
            page -> {
              Match match = domain.test(pages.zoneMap(page).bounds());
              seen.add(match);
              return match != Match.NONE;
            });
    return seen.contains(Match.MAYBE) ? Match.MAYBE : Match.ALL;
  }

  private Match byBitmapIndex(SegmentColumn column, Domain domain, Candidates candidates) {
    if (!column.hasBitmapIndex()) {
      return Match.MAYBE;
    }
    RoaringBitmap entries = new RoaringBitmap();
    int nullEntry;
    try (Pinned<Dictionary> distinct = column.pinDistinctValues(counts.bytes)) {
      domain.forEachRunIn(distinct.value(), (from, to) -> entries.add((long) from, to));
      nullEntry = distinct.value().size();
    }
    if (domain.includesNull()) {
      entries.add(nullEntry);
    }
    boolean inverted = entries.getCardinality() > nullEntry / 2 + 1;
    if (inverted) {
      entries.flip(0L, nullEntry + 1L);
    }
    if (entries.getCardinality() > MAX_LOOKUPS) {
      return Match.MAYBE;
    }
    RoaringBitmap rows = column.rowsWith(entries.toArray(), counts.bytes);
    if (inverted) {
      rows.flip(0L, column.zoneMap().rows());
    }
    candidates.retain(rows);
    return Match.ALL;
  }

  private Match byBloomFilters(SegmentColumn column, Domain domain, Candidates candidates) {
    PageList pages = column.pages();
    if (pages.hasBloomFilters()) {
      domain
          .values(MAX_LOOKUPS)
          .map(values -> values.stream().mapToLong(Hashes::of).toArray())
          .ifPresent(
              hashes ->
                  candidates.ranges =
                      candidates.ranges.retainPages(
                          pages, page -> mayContainAny(column, page, hashes)));
    }
    return Match.MAYBE;
  }

  private boolean mayContainAny(SegmentColumn column, int page, long[] hashes) {
    try (Pinned<BloomFilter> filter = column.pinBloomFilter(page, counts.bytes)) {
      return Arrays.stream(hashes).anyMatch(filter.value()::mayContain);
    }
  }
}
