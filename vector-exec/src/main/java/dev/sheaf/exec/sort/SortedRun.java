package dev.sheaf.exec.sort;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Rows in sort order, in flat vectors that share nothing with any others. A merge reads a run only
/// by ranges of rows, which makes it the unit to spill.
record SortedRun(Batch rows, List<VectorBuffer> buffers) {
  /// Copies the first `limit` rows of `input` in sort order.
  static SortedRun of(Batch input, int limit, RowSorter sorter, Workspace workspace) {
    int count = Math.min(limit, input.rows());
    int[] order = sorter.sort(input, count);
    List<VectorBuffer> buffers = new ArrayList<>(input.columnCount());
    List<Vector> columns = new ArrayList<>(input.columnCount());
    for (int i = 0; i < input.columnCount(); i++) {
      VectorBuffer buffer = workspace.newVectorBuffer();
      FlatVector column = (FlatVector) input.column(i);
      buffers.add(buffer);
      columns.add(
          order == null
              ? buffer.copy(column.slice(0, count))
              : detach(buffer.gather(column, order, count), buffer));
    }
    return new SortedRun(Batch.of(count, columns), buffers);
  }

  int length() {
    return rows.rows();
  }

  void release() {
    buffers.forEach(VectorBuffer::release);
  }

  private static FlatVector detach(FlatVector vector, VectorBuffer owner) {
    if (vector instanceof BytesVector strings) {
      for (int row = 0; row < strings.length(); row++) {
        Views.detach(strings.view(row), owner.strings());
      }
    }
    return vector;
  }
}
