package dev.sheaf.exec.join;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;

/// The columns of two batches that have as many rows, each as lazy as it was.
record SideBySide(Batch left, Batch right) implements Batch {
  @Override
  public int rows() {
    return left.rows();
  }

  @Override
  public int columnCount() {
    return left.columnCount() + right.columnCount();
  }

  @Override
  public Vector column(int index) {
    int width = left.columnCount();
    return index < width ? left.column(index) : right.column(index - width);
  }

  @Override
  public Vector column(int index, Selection selection, VectorBuffer into) {
    int width = left.columnCount();
    return index < width
        ? left.column(index, selection, into)
        : right.column(index - width, selection, into);
  }
}
