package dev.sheaf.external.lake;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.scan.KeyFilter;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Drops the rows of a scan that are deleted, or fail its filters, for one thread.
final class Sieve {
  /// Once fewer than one row in this many is left, a filter reads only those rows.
  private static final int SPARSE = 64;

  private final List<Integer> read;
  private final List<Map.Entry<Integer, DomainMatcher>> matchers;
  private final List<KeyFilter> keyFilters = new ArrayList<>();
  private final Profile profile;
  private final Selection selection;
  private final Selection scratch;
  private final VectorBuffer survivors;
  private final long[] mask = new long[Bits.words(Batch.MAX_ROWS)];
  private long deleted;
  private long filtered;
  private long unmatched;

  /// @param read the table's positions of the first of the vectors that it is given
  Sieve(List<Integer> read, SourceTable.Demand demand, Workspace workspace, Profile profile) {
    this.read = read;
    this.profile = profile;
    this.selection = new Selection(workspace.kernels());
    this.scratch = new Selection(workspace.kernels());
    this.survivors = workspace.newVectorBuffer();
    this.matchers =
        demand.filters().stream()
            .map(
                each ->
                    Map.entry(
                        read.indexOf(each.columnId()),
                        new DomainMatcher(each.domain(), each.type().physical(), workspace)))
            .toList();
    for (RuntimeFilter filter : demand.runtimeFilters()) {
      KeySet keys = filter.keys();
      if (keys != null && demand.steps().contains(PruningStep.RUNTIME_FILTERS)) {
        keyFilters.add(new KeyFilter(filter.columnId(), keys, workspace));
      }
    }
  }

  /// Valid until the next call.
  ///
  /// @param position that of the first row in its file
  Selection apply(Piece piece, List<Vector> vectors, long position, int rows) {
    selection.selectAll(rows);
    if (!piece.deletions.isEmpty()) {
      dropDeleted(piece, vectors, Math.toIntExact(position), rows);
    }
    int live = selection.count();
    deleted += rows - live;
    for (Map.Entry<Integer, DomainMatcher> each : matchers) {
      Vector vector = vectors.get(each.getKey());
      if (selection.count() >= Math.max(1, rows / SPARSE)) {
        each.getValue().match(vector, mask);
        Bits.and(selection.mask(), mask, rows);
        selection.update(rows);
      } else if (!selection.isEmpty()) {
        each.getValue().match(survivors.select(vector, selection), mask);
        selection.narrow(mask, scratch);
      }
    }
    filtered += live - selection.count();
    keyFilters.sort(KeyFilter.MOST_SELECTIVE_FIRST);
    for (KeyFilter filter : keyFilters) {
      int before = selection.count();
      if (before > 0 && filter.isDue()) {
        filter.matcher.match(
            survivors.select(vectors.get(read.indexOf(filter.columnId)), selection), mask);
        selection.narrow(mask, scratch);
        filter.record(before, selection.count());
        unmatched += before - selection.count();
      }
    }
    return selection;
  }

  void report() {
    profile.count("rows deleted", deleted);
    profile.count("rows removed by filters", filtered);
    profile.count(PruningStep.RUNTIME_FILTERS.counterName(), unmatched);
    deleted = 0;
    filtered = 0;
    unmatched = 0;
  }

  private void dropDeleted(Piece piece, List<Vector> vectors, int first, int rows) {
    long[] live = selection.mask();
    piece.deletions.positions().forEachInRange(first, rows, row -> Bits.clear(live, row - first));
    for (Deletions.Keys keys : piece.deletions.keys()) {
      List<Vector> key =
          keys.columns().stream()
              .map(
                  column ->
                      vectors.get(
                          Iterables.indexOf(piece.parts, part -> part.column.equals(column))))
              .toList();
      for (int row = 0; row < rows; row++) {
        int at = row;
        if (keys.values().contains(Lists.transform(key, vector -> vector.get(at)))) {
          Bits.clear(live, row);
        }
      }
    }
    selection.update(rows);
  }
}
