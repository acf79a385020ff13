package dev.sheaf.exec.sort;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The keys of the last row of the best full set that any thread of a top N has found. Only a row
/// that sorts before it can change the answer.
final class Threshold {
  private final List<SortKey> keys;
  private final @Nullable RuntimeFilter published;
  private volatile @Nullable List<Value> row;

  Threshold(List<SortKey> keys, @Nullable RuntimeFilter published) {
    this.keys = keys;
    this.published = published;
  }

  /// A value for each key; the same object until the threshold moves, and null before it is set.
  @Nullable List<Value> row() {
    return row;
  }

  /// Moves the threshold to the last row of a full run, if that is earlier.
  synchronized void offer(MemoryRun best) {
    List<Value> offered =
        best.fences().stream().map(column -> column.get(best.rows().rows() - 1)).toList();
    if (row == null || isBefore(offered, row)) {
      row = offered;
      if (published != null) {
        published.narrow(firstKeyDomain(keys, offered));
      }
    }
  }

  /// The first keys of all rows before `row`. A tie passes only if a later key could break it.
  static Domain firstKeyDomain(List<SortKey> keys, List<Value> row) {
    return keys.getFirst().before(row.getFirst(), keys.size() > 1);
  }

  private boolean isBefore(List<Value> left, List<Value> right) {
    for (int i = 0; i < keys.size(); i++) {
      int order = keys.get(i).compare(left.get(i), right.get(i));
      if (order != 0) {
        return order < 0;
      }
    }
    return false;
  }
}
