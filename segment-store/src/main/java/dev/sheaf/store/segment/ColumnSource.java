package dev.sheaf.store.segment;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;

/// The rows of a segment that is to be written. Each column is asked for once, by any thread.
public interface ColumnSource {
  int rows();

  /// Gives a column. It may use `temporary`, which lasts until the column has been written.
  Vector column(int index, Workspace temporary);

  static ColumnSource of(Batch batch) {
    return new ColumnSource() {
      @Override
      public int rows() {
        return batch.rows();
      }

      @Override
      public Vector column(int index, Workspace temporary) {
        return batch.column(index);
      }
    };
  }
}
