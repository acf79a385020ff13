package dev.sheaf.exec.vector;

import java.util.List;

/// A batch whose vectors all exist.
record VectorBatch(int rows, List<? extends Vector> columns) implements Batch {
  @Override
  public int columnCount() {
    return columns.size();
  }

  @Override
  public Vector column(int index) {
    return columns.get(index);
  }
}
