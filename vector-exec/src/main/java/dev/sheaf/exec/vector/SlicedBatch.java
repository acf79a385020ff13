package dev.sheaf.exec.vector;

import java.util.Objects;

/// Consecutive rows of another batch, whose vectors it shares.
public record SlicedBatch(Batch whole, int from, int rows) implements Batch {
  public SlicedBatch {
    Objects.checkFromIndexSize(from, rows, whole.rows());
  }

  @Override
  public int columnCount() {
    return whole.columnCount();
  }

  @Override
  public Vector column(int index) {
    return whole.column(index).slice(from, rows);
  }
}
