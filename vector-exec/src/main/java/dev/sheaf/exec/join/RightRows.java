package dev.sheaf.exec.join;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// Right rows that one thread has collected for a table.
final class RightRows {
  /// The most that an index, its lists and the marks take.
  static final int INDEX_BYTES_PER_ROW = 48;

  /// Rows are numbered by ints.
  static final int MAX_ROWS = 1 << 30;

  private final List<VectorBuilder> columns = new ArrayList<>();
  private int rows;

  RightRows(List<DataType> types, Workspace workspace) {
    types.forEach(type -> columns.add(new VectorBuilder(type.physical(), workspace)));
  }

  int rows() {
    return rows;
  }

  VectorBuilder column(int index) {
    return columns.get(index);
  }

  void append(Batch batch) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).append(batch.column(i));
    }
    rows += batch.rows();
  }

  void forEachBatch(Consumer<Batch> action) {
    Batch all = Batch.of(rows, columns.stream().map(VectorBuilder::build).toList());
    for (int from = 0; from < rows; from += Batch.MAX_ROWS) {
      action.accept(new SlicedBatch(all, from, Math.min(Batch.MAX_ROWS, rows - from)));
    }
  }

  void release() {
    columns.forEach(VectorBuilder::release);
    rows = 0;
  }
}
