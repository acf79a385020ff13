package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.cache.Pinned;
import dev.sheaf.store.encoding.Page;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.segment.PageList;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.SegmentColumn;
import org.jspecify.annotations.Nullable;

/// Reads a segment's column, and keeps the page that it is on pinned in the cache.
final class SegmentCursor implements ColumnCursor {
  /// For each page that has followed the one before.
  private static final int PAGES_AHEAD = 4;

  private static final int MOST_PAGES_AHEAD = 64;

  private final SegmentColumn column;
  private final PageList pages;
  private final Scratch scratch;
  private final ReadCounts counts;
  private int index;
  private int streak;
  private @Nullable Pinned<Page> page;
  private @Nullable Pinned<Dictionary> dictionary;

  SegmentCursor(SegmentColumn column, Scratch scratch, ReadCounts counts) {
    this.column = column;
    this.pages = column.pages();
    this.scratch = scratch;
    this.counts = counts;
  }

  @Override
  public int zoneEnd(int row) {
    return pages.endRow(pages.pageOf(row));
  }

  @Override
  public Match testZone(int row, Domain domain) {
    return domain.test(pages.zoneMap(pages.pageOf(row)).bounds());
  }

  @Override
  public Vector read(int from, int count, VectorBuffer into) {
    return decode(stored(from, count, into));
  }

  /// For a column of integers that is not coded.
  IntegerVector readIntegers(int from, int count, VectorBuffer into) {
    return (IntegerVector) stored(from, count, into);
  }

  @Override
  public Vector read(int from, Selection selection, VectorBuffer into) {
    Page holder = pageOf(from);
    return decode(holder.read(from - pages.firstRow(index), selection, into, scratch));
  }

  @Override
  public void match(int from, int count, DomainMatcher matcher, long[] mask) {
    Page holder = pageOf(from);
    holder.match(from - pages.firstRow(index), count, matcher, dictionary(), mask, scratch);
  }

  @Override
  public void release() {
    releasePage();
    if (dictionary != null) {
      dictionary.close();
      dictionary = null;
    }
  }

  private FlatVector stored(int from, int count, VectorBuffer into) {
    Page holder = pageOf(from);
    return holder.read(from - pages.firstRow(index), count, into, scratch);
  }

  private Vector decode(FlatVector stored) {
    Dictionary entries = dictionary();
    if (!(stored instanceof IntegerVector integers)) {
      return stored;
    }
    if (integers.min() == integers.max() && !integers.mayHaveNulls() && integers.length() > 0) {
      FlatVector value =
          entries == null ? integers.slice(0, 1) : entries.entries().slice((int) integers.min(), 1);
      return new ConstantVector(value, integers.length());
    }
    return entries == null ? integers : new DictionaryVector(entries, integers);
  }

  private @Nullable Dictionary dictionary() {
    if (dictionary == null && column.isCoded()) {
      dictionary = column.pinDistinctValues(counts);
    }
    return dictionary == null ? null : dictionary.value();
  }

  private Page pageOf(int row) {
    if (page == null || row < pages.firstRow(index) || row >= pages.endRow(index)) {
      int next = pages.pageOf(row);
      streak = page != null && next == index + 1 ? streak + 1 : 0;
      releasePage();
      index = next;
      if (streak > 1) {
        column.readAhead(index, Math.min(PAGES_AHEAD * streak, MOST_PAGES_AHEAD), counts);
      }
      page = column.pinPage(index, counts);
    }
    return page.value();
  }

  private void releasePage() {
    if (page != null) {
      page.close();
      page = null;
    }
  }
}
