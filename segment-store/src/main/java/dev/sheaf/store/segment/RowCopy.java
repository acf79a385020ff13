package dev.sheaf.store.segment;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.Arrays;
import java.util.List;

/// A row in one piece: the number of its values, and each as [Output#putValue] writes it, in the
/// order of the segment's columns.
public final class RowCopy {
  private RowCopy() {}

  /// The first `columns` of each row, whose vectors are flat.
  public static FlatVector pack(Batch rows, int columns, Workspace workspace) {
    FlatVector[] vectors = new FlatVector[columns];
    Arrays.setAll(vectors, index -> (FlatVector) rows.column(index));
    VectorBuffer packed = workspace.newVectorBuffer();
    long views = packed.reserve(rows.rows(), Views.BYTES);
    Output out = new Output(workspace);
    for (int row = 0; row < rows.rows(); row++) {
      out.truncate(0);
      out.putInt(columns);
      for (FlatVector vector : vectors) {
        out.putValue(vector.get(row));
      }
      long view = views + (long) Views.BYTES * row;
      Views.write(view, out.address(), out.size());
      Views.detach(view, packed.strings());
    }
    return new BytesVector(views, rows.rows(), null);
  }

  public static List<Value> unpack(byte[] row, VectorBuffer scratch) {
    long address = scratch.reserve(row.length, 1);
    Memory.copy(row, 0, address, row.length);
    return new Input(address, row.length).getList(Input::getValue);
  }
}
