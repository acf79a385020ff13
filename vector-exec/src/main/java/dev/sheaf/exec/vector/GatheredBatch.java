package dev.sheaf.exec.vector;

import java.util.List;

/// Rows of another batch by their positions, which may come in any order and repeat. A column is
/// moved only when it is asked for. One object is reused from batch to batch.
public final class GatheredBatch implements Batch {
  private final LazyColumns columns;
  private Batch input = Batch.of(0, List.of());
  private int[] positions = new int[0];
  private int[] selected = new int[0];
  private int rows;

  public GatheredBatch(Workspace workspace) {
    this.columns = new LazyColumns(workspace);
  }

  /// The rows of `input` at `count` of the positions in `order`, starting with the one at `from`.
  public Batch gather(Batch input, int[] order, int from, int count) {
    if (positions.length < count) {
      positions = new int[count];
    }
    System.arraycopy(order, from, positions, 0, count);
    this.input = input;
    this.rows = count;
    columns.reset(input.columnCount());
    return this;
  }

  public void release() {
    for (int i = 0; i < input.columnCount(); i++) {
      columns.buffer(i).release();
    }
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columnCount() {
    return input.columnCount();
  }

  @Override
  public Vector column(int index) {
    return columns.get(index, (column, into) -> into.gather(input.column(column), positions, rows));
  }

  @Override
  public Vector column(int index, Selection selection, VectorBuffer into) {
    Vector known = columns.get(index);
    if (known != null) {
      return into.select(known, selection);
    }
    if (selected.length < selection.count()) {
      selected = new int[positions.length];
    }
    int[] chosen = selection.positions();
    for (int i = 0; i < selection.count(); i++) {
      selected[i] = positions[chosen[i]];
    }
    return into.gather(input.column(index), selected, selection.count());
  }
}
