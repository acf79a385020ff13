package dev.sheaf.external.parquet;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;

/// Reads one top-level column of one row group.
interface ColumnReader {
  /// How many rows [#read] can give at once: at least one. The column must have some left.
  int available();

  Vector read(int rows);

  default void skip(long rows) {
    for (long left = rows; left > 0; ) {
      left -= read((int) Math.min(left, Math.min(Batch.MAX_ROWS, available()))).length();
    }
  }
}
