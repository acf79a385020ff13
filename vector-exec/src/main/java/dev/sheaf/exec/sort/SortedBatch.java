package dev.sheaf.exec.sort;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// The rows of another batch in sort order. A column is moved only when it is asked for. One object
/// is reused from batch to batch, by one thread.
final class SortedBatch implements Batch {
  private final RowSorter sorter;
  private final LazyColumns columns;
  private Batch input = Batch.of(0, List.of());
  private int[] permutation = new int[0];

  SortedBatch(List<SortKey> keys, Workspace workspace) {
    this.sorter = new RowSorter(keys, workspace);
    this.columns = new LazyColumns(workspace);
  }

  /// The rows of `input`, which may have any length, in order. That is `input` itself if they were.
  Batch sort(Batch input) {
    int[] order = sorter.sort(input, input.rows());
    if (order == null) {
      return input;
    }
    this.input = input;
    this.permutation = order;
    columns.reset(input.columnCount());
    return this;
  }

  @Override
  public int rows() {
    return input.rows();
  }

  @Override
  public int columnCount() {
    return input.columnCount();
  }

  @Override
  public Vector column(int index) {
    return columns.get(
        index, (column, into) -> into.gather(input.column(column), permutation, rows()));
  }
}
