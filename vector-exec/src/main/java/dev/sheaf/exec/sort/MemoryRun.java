package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// A run of one block, in flat vectors that share nothing with any others.
record MemoryRun(Batch rows, List<FlatVector> fences, long bytes, List<VectorBuffer> buffers)
    implements SortedRun {
  /// Copies the first `limit` rows of `input` in sort order.
  static MemoryRun of(Batch input, long limit, RowSorter sorter, Workspace workspace) {
    int count = (int) Math.min(limit, input.rows());
    int[] order = sorter.sort(input, count);
    List<VectorBuffer> buffers = new ArrayList<>(input.columnCount());
    List<Vector> columns = new ArrayList<>(input.columnCount());
    long bytes = 0;
    for (int i = 0; i < input.columnCount(); i++) {
      VectorBuffer buffer = workspace.newVectorBuffer();
      FlatVector column = (FlatVector) input.column(i);
      buffers.add(buffer);
      columns.add(
          order == null
              ? buffer.copy(column.slice(0, count))
              : detach(buffer.gather(column, order, count), buffer));
      bytes += (long) count * column.width() + buffer.strings().usedBytes();
    }
    Batch rows = Batch.of(count, columns);
    return new MemoryRun(rows, SortKey.columnsOf(sorter.keys(), rows), bytes, buffers);
  }

  @Override
  public int blocks() {
    return 1;
  }

  @Override
  public long startOf(int block) {
    return block == 0 ? 0 : rows.rows();
  }

  @Override
  public Batch block(int block, Buffer into) {
    return rows;
  }

  @Override
  public void release() {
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
