package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.scan.KeyFilter;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One thread's part of a [TableScan]: takes a morsel, prunes it, and returns it batch by batch.
final class ScanReader implements Source.Reader {
  /// How many morsels one call may prune away whole, before other queries get their turn.
  private static final int MAX_SKIPS = 64;

  /// A lookup of more columns than this reads them from the copy of their row, if there is one.
  private static final int FEW_COLUMNS = 4;

  private final TableScan scan;
  private final SegmentStore store;
  private final ScanRequest request;
  private final Profile profile;
  private final ScanCounts counts;
  private final List<RowFilter> filters = new ArrayList<>();
  private final CursorOpener opener;
  private final @Nullable RowCopies rowCopies;
  private final Cursors cursors;
  private final Pruner pruner;
  private final BatchFilter batchFilter;
  private final ScanBatch batch;
  private final LazyColumns summary;
  private Candidates candidates = new Candidates(0, 0, List.of());
  private RowRanges pieces = new RowRanges();
  private int piecesDone;
  private int morselIndex;

  ScanReader(
      TableScan scan,
      SegmentStore store,
      TabletSchema schema,
      ScanRequest request,
      Workspace workspace,
      Profile profile) {
    this.scan = scan;
    this.counts = new ScanCounts(scan.newReadCounts());
    this.store = store;
    this.request = request;
    this.profile = profile;
    Set<PruningStep> steps = request.enabledSteps();
    request.filters().forEach(filter -> filters.add(new RowFilter(filter, workspace)));
    List<KeyFilter> keyFilters = new ArrayList<>();
    if (steps.contains(PruningStep.RUNTIME_FILTERS)) {
      for (RuntimeFilter filter : request.runtimeFilters()) {
        filters.add(new RowFilter(filter, workspace));
        KeySet keys = filter.keys();
        if (keys != null) {
          keyFilters.add(new KeyFilter(filter.columnId(), keys, workspace));
        }
      }
    }
    Set<ColumnPart> parts = new LinkedHashSet<>();
    filters.forEach(filter -> parts.add(filter.part));
    for (ScanOutput output : request.outputs()) {
      if (output.role() != ScanOutput.Role.ROW_COUNT) {
        parts.add(output.part());
      }
    }
    this.opener = new CursorOpener(schema, workspace, counts.bytes);
    this.rowCopies =
        scan.wantsOneKey() && schema.rowCopy() && request.outputs().size() > FEW_COLUMNS
            ? new RowCopies(opener, workspace)
            : null;
    this.cursors = new Cursors(List.copyOf(parts));
    SortKeySearch search = new SortKeySearch(workspace);
    KeyIndexSearch byKey = new KeyIndexSearch(schema.key(), opener, search, workspace);
    this.pruner = new Pruner(steps, search, byKey, cursors, counts);
    this.batchFilter =
        new BatchFilter(
            cursors, keyFilters, counts, steps.contains(PruningStep.PAGE_ZONE_MAPS), workspace);
    this.batch = new ScanBatch(request.outputs(), cursors, workspace);
    this.summary = new LazyColumns(workspace);
  }

  @Override
  public Pull next() {
    if (piecesDone == pieces.size()) {
      Pull pull = startMorsel();
      for (int skipped = 0;
          skipped < MAX_SKIPS && piecesDone == pieces.size() && pull instanceof Pull.Progress;
          skipped++) {
        pull = startMorsel();
      }
      return pull;
    }
    int piece = nextPiece();
    int from = pieces.start(piece);
    Selection selection = batchFilter.apply(candidates, from, pieces.end(piece) - from);
    counts.rowsPassed += selection.count();
    return selection.isEmpty()
        ? new Pull.Progress(morselIndex)
        : new Pull.Rows(batch.at(from, selection), morselIndex);
  }

  @Override
  public void close() {
    cursors.release();
    while (piecesDone < pieces.size()) {
      int piece = nextPiece();
      counts.rowsTaken -= candidates.count(pieces.start(piece), pieces.end(piece));
    }
    counts.addTo(profile);
    filters.forEach(filter -> filter.addTo(profile));
  }

  private int nextPiece() {
    int done = piecesDone++;
    return scan.readsBackwards() ? pieces.size() - 1 - done : done;
  }

  private Pull startMorsel() {
    Morsels.Morsel claimed = scan.claimMorsel();
    if (claimed == null) {
      return Pull.FINISHED;
    }
    PartRange morsel = claimed.rows();
    morselIndex = claimed.index();
    candidates = new Candidates(morsel.from(), morsel.to(), filters);
    candidates.marks = morsel.part().marks();
    if (morsel.only() != null) {
      candidates.retain(morsel.only());
    }
    counts.rowsTaken += candidates.count();
    switch (morsel.part()) {
      case Part.Buffered(BufferedRows rows, _) -> {
        cursors.moveTo(part -> opener.open(morsel, null, part));
        long[] keyHashes = scan.keyHashes();
        if (keyHashes != null) {
          pruner.prune(rows, keyHashes, candidates);
        }
      }
      case Part.Stored(SegmentInfo info, _) -> {
        Segment segment = store.open(info);
        cursors.moveTo(cursorsOf(morsel, segment));
        pruner.prune(segment, candidates);
        if (candidates.ranges.size() == 0) {
          return new Pull.Progress(morselIndex);
        }
        if (request.isSummary() && morsel.only() == null && isAnsweredByMetadata(segment)) {
          return summarize(segment, morsel.from());
        }
        candidates.filters.sort(
            Comparator.comparingDouble(
                f -> f.rank(segment.has(f.columnId) && segment.column(f.columnId).isCoded())));
      }
    }
    candidates.filters.removeIf(RowFilter::onlyPrunes);
    pieces = cursors.cutIntoBatches(candidates.ranges);
    piecesDone = 0;
    return new Pull.Progress(morselIndex);
  }

  private Function<ColumnPart, ColumnCursor> cursorsOf(PartRange morsel, Segment segment) {
    if (rowCopies == null || !segment.has(HiddenColumns.ROW_COPY)) {
      return part -> opener.open(morsel, segment, part);
    }
    Function<ColumnPart, ColumnCursor> copied = rowCopies.of(segment);
    return part ->
        segment.has(part.columnId()) && filters.stream().noneMatch(f -> f.part.equals(part))
            ? copied.apply(part)
            : opener.open(morsel, segment, part);
  }

  /// A row count needs only that no filter is left. A column's zone map covers the whole segment,
  /// so the whole segment must pass.
  private boolean isAnsweredByMetadata(Segment segment) {
    if (!candidates.filters.isEmpty()
        || !request.enabledSteps().contains(PruningStep.SEGMENT_ZONE_MAPS)) {
      return false;
    }
    for (ScanOutput output : request.outputs()) {
      boolean known =
          output.part().path().isEmpty()
              && switch (output.role()) {
                case ROW_COUNT -> true;
                case VALUE_COUNT -> passesWhole(segment, output);
                case MINIMUM, MAXIMUM ->
                    passesWhole(segment, output) && zoneMap(segment, output).exact();
                case VALUES -> false;
              };
      if (!known) {
        return false;
      }
    }
    return true;
  }

  private boolean passesWhole(Segment segment, ScanOutput output) {
    return candidates.marks.count() == 0
        && segment.has(output.columnId())
        && filters.stream()
            .allMatch(
                f ->
                    segment.has(f.columnId)
                        && f.domain().test(segment.column(f.columnId).zoneMap().bounds())
                            == Match.ALL);
  }

  /// One row that stands for the morsel. The segment's first morsel brings its count of values.
  private Pull summarize(Segment segment, int firstRow) {
    long deleted = candidates.marks.count() == 0 ? 0 : candidates.countMarked();
    long rows = candidates.count() - deleted;
    counts.deleted += deleted;
    counts.rowsFromMetadata += rows;
    List<Vector> row = new ArrayList<>();
    for (ScanOutput output : request.outputs()) {
      Value value =
          switch (output.role()) {
            case ROW_COUNT -> Value.of(rows);
            case VALUE_COUNT -> {
              ZoneMap zoneMap = zoneMap(segment, output);
              yield Value.of(firstRow == 0 ? zoneMap.rows() - zoneMap.nulls() : 0);
            }
            case MINIMUM -> zoneMap(segment, output).min();
            case MAXIMUM -> zoneMap(segment, output).max();
            case VALUES -> throw new IllegalStateException("A summary has no values");
          };
      boolean isCount =
          output.role() == ScanOutput.Role.ROW_COUNT
              || output.role() == ScanOutput.Role.VALUE_COUNT;
      PhysicalType type = isCount ? PhysicalType.INTEGER : output.type().physical();
      row.add(summary.buffer(row.size()).constant(value, type, 1));
    }
    return new Pull.Rows(Batch.of(1, row), morselIndex);
  }

  private static ZoneMap zoneMap(Segment segment, ScanOutput output) {
    return segment.column(output.columnId()).zoneMap();
  }
}
