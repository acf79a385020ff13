package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.scan.KeyFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Runs a morsel's remaining filters over one batch's rows, on their encoded values.
final class BatchFilter {
  /// Once fewer than one row in this many is left, a filter reads only those rows.
  private static final int SPARSE = 64;

  private final Cursors cursors;
  private final ScanCounts counts;
  private final boolean usePageZoneMaps;
  private final Selection selection;
  private final Selection narrowed;
  private final VectorBuffer survivors;
  private final List<KeyFilter> keyFilters;
  private final LiveRows liveRows = new LiveRows();
  private final long[] mask = new long[Bits.words(Batch.MAX_ROWS)];

  BatchFilter(
      Cursors cursors,
      List<KeyFilter> keyFilters,
      ScanCounts counts,
      boolean usePageZoneMaps,
      Workspace workspace) {
    this.cursors = cursors;
    this.keyFilters = new ArrayList<>(keyFilters);
    this.counts = counts;
    this.usePageZoneMaps = usePageZoneMaps;
    this.selection = new Selection(workspace.kernels());
    this.narrowed = new Selection(workspace.kernels());
    this.survivors = workspace.newVectorBuffer();
  }

  /// The rows, counted from `from`, that pass. Valid until the next call.
  Selection apply(Candidates candidates, int from, int rows) {
    if (outsideRuntimeFilter(candidates, from)) {
      counts.remove(PruningStep.RUNTIME_FILTERS, candidates.count(from, from + rows));
      Bits.fill(selection.mask(), rows, false);
      selection.update(rows);
      return selection;
    }
    selectCandidates(candidates.bitmap, from, rows);
    if (candidates.marks.count() > 0) {
      int before = selection.count();
      liveRows.narrow(candidates.marks, from, selection);
      counts.deleted += before - selection.count();
    }
    counts.rowsRead += selection.count();
    for (int i = 0; i < candidates.filters.size() && !selection.isEmpty(); i++) {
      RowFilter filter = candidates.filters.get(i);
      int before = selection.count();
      apply(filter, from, rows);
      filter.record(before, before - selection.count());
      if (filter.isRuntime()) {
        counts.remove(PruningStep.RUNTIME_FILTERS, before - selection.count());
      } else {
        counts.removedByFilters += before - selection.count();
      }
    }
    keyFilters.sort(KeyFilter.MOST_SELECTIVE_FIRST);
    for (KeyFilter filter : keyFilters) {
      int before = selection.count();
      if (before > 0 && filter.isDue()) {
        filter.matcher.match(cursors.of(filter.columnId).read(from, selection, survivors), mask);
        selection.narrow(mask, narrowed);
        filter.record(before, selection.count());
        counts.remove(PruningStep.RUNTIME_FILTERS, before - selection.count());
      }
    }
    return selection;
  }

  private boolean outsideRuntimeFilter(Candidates candidates, int row) {
    for (RowFilter filter : candidates.filters) {
      if (filter.mayNarrow()
          && cursors.of(filter.columnId).testZone(row, filter.domain()) == Match.NONE) {
        return true;
      }
    }
    return false;
  }

  private void selectCandidates(@Nullable RoaringBitmap bitmap, int from, int rows) {
    if (bitmap == null) {
      selection.selectAll(rows);
      return;
    }
    long[] bits = selection.mask();
    Bits.fill(bits, rows, false);
    bitmap.forEachInRange(from, rows, (int row) -> Bits.set(bits, row - from));
    selection.update(rows);
  }

  private void apply(RowFilter filter, int from, int rows) {
    ColumnCursor cursor = cursors.of(filter.columnId);
    DomainMatcher matcher = filter.matcher();
    if (usePageZoneMaps && cursor.testZone(from, matcher.domain()) == Match.ALL) {
      return;
    }
    if (selection.count() < rows / SPARSE) {
      matcher.match(cursor.read(from, selection, survivors), mask);
      selection.narrow(mask, narrowed);
    } else {
      cursor.match(from, rows, matcher, mask);
      Bits.and(selection.mask(), mask, rows);
      selection.update(rows);
    }
  }
}
