package dev.sheaf.exec.sort;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Drops the rows that do not sort before a [Threshold]. It reads later keys only for rows that
/// pass on the first, and no other column. Used by one thread.
final class ThresholdFilter {
  private final List<DataType> types;
  private final List<SortKey> keys;
  private final Threshold threshold;
  private final Workspace workspace;
  private final SelectedBatch byFirstKey;
  private final SelectedBatch byAllKeys;
  private final long[] mask = new long[Bits.words(Batch.MAX_ROWS)];
  private final long[] tied = new long[mask.length];
  private final long[] matched = new long[mask.length];
  private @Nullable Matchers matchers;

  /// The tests for one position of the threshold, which may move with every batch.
  private record Matchers(
      List<Value> row,
      DomainMatcher firstKey,
      List<DomainMatcher> before,
      List<DomainMatcher> equal) {}

  ThresholdFilter(
      List<DataType> types, List<SortKey> keys, Threshold threshold, Workspace workspace) {
    this.types = types;
    this.keys = keys;
    this.threshold = threshold;
    this.workspace = workspace;
    this.byFirstKey = new SelectedBatch(workspace);
    this.byAllKeys = new SelectedBatch(workspace);
  }

  Batch filter(Batch batch) {
    List<Value> row = threshold.row();
    if (row == null) {
      return batch;
    }
    Matchers tests = matchersFor(row);
    tests.firstKey.match(batch.column(keys.getFirst().column()), mask);
    Batch candidates = byFirstKey.select(batch, mask);
    int rows = candidates.rows();
    if (rows == 0 || keys.size() == 1) {
      return candidates;
    }
    Bits.fill(mask, rows, false);
    Bits.fill(tied, rows, true);
    for (int i = 0; i < keys.size() && Bits.count(tied, rows) > 0; i++) {
      Vector column = candidates.column(keys.get(i).column());
      tests.before.get(i).match(column, matched);
      Bits.and(matched, tied, rows);
      Bits.or(mask, matched, rows);
      if (i + 1 < keys.size()) {
        tests.equal.get(i).match(column, matched);
        Bits.and(tied, matched, rows);
      }
    }
    return byAllKeys.select(candidates, mask);
  }

  @SuppressWarnings("ReferenceEquality") // The threshold's row is replaced only when it moves.
  private Matchers matchersFor(List<Value> row) {
    if (matchers == null || matchers.row != row) {
      releaseMatchers();
      List<DomainMatcher> before = new ArrayList<>();
      List<DomainMatcher> equal = new ArrayList<>();
      for (int i = 0; i < keys.size() && keys.size() > 1; i++) {
        before.add(matcher(i, keys.get(i).before(row.get(i), false)));
        equal.add(matcher(i, Domain.ofValues(List.of(row.get(i)))));
      }
      DomainMatcher firstKey = matcher(0, Threshold.firstKeyDomain(keys, row));
      matchers = new Matchers(row, firstKey, before, equal);
    }
    return matchers;
  }

  private DomainMatcher matcher(int key, Domain domain) {
    return new DomainMatcher(domain, types.get(keys.get(key).column()).physical(), workspace);
  }

  private void releaseMatchers() {
    if (matchers != null) {
      matchers.firstKey.release();
      matchers.before.forEach(DomainMatcher::release);
      matchers.equal.forEach(DomainMatcher::release);
    }
  }
}
