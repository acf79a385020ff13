package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Any number of rows that grow by appending: a [VectorBuilder] for each column.
public final class ColumnsBuilder {
  private final VectorBuilder[] columns;
  private int rows;

  public ColumnsBuilder(List<DataType> types, Workspace workspace) {
    this.columns = new VectorBuilder[types.size()];
    Arrays.setAll(columns, i -> new VectorBuilder(types.get(i).physical(), workspace));
  }

  public int rows() {
    return rows;
  }

  public long heldBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.heldBytes();
    }
    return bytes;
  }

  public void append(List<Value> row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(row.get(i));
    }
    rows++;
  }

  public void append(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(batch.column(i));
    }
    rows += batch.rows();
  }

  /// The rows so far, in flat vectors that are valid until the next change.
  public Batch build() {
    List<Vector> vectors = new ArrayList<>(columns.length);
    for (VectorBuilder column : columns) {
      vectors.add(column.build());
    }
    return Batch.of(rows, vectors);
  }

  /// Empties the builder, and keeps its memory.
  public void reset() {
    for (VectorBuilder column : columns) {
      column.reset();
    }
    rows = 0;
  }

  /// Empties the builder, and returns its memory.
  public void release() {
    for (VectorBuilder column : columns) {
      column.release();
    }
    rows = 0;
  }
}
