package dev.sheaf.store.segment;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;

/// A nested column, taken apart. Its own pages hold each row's number of entries. Its first part
/// has the number of entries before every [#STRIDE]th row, and each further part has one field of
/// the type for all entries. A struct has one entry in every row, so its fields line up with it.
public final class Shreds {
  public static final int STRIDE = 1024;

  private final DataType type;
  private final FlatVector values;
  private final Unpacker unpacker;
  private final IntegerVector lengths;
  private final FlatVector offsets;
  private long entries;

  Shreds(DataType type, FlatVector values, Workspace workspace) {
    this.type = type;
    this.values = values;
    this.unpacker = new Unpacker(type, workspace);
    long address = workspace.newBuffer().reserve(4L * values.length());
    VectorBuilder before = new VectorBuilder(PhysicalType.INTEGER, workspace);
    for (int from = 0; from < values.length(); from += STRIDE) {
      int rows = Math.min(STRIDE, values.length() - from);
      Entries apart = unpacker.unpack(values.slice(from, rows));
      for (int row = 0; row < rows; row++) {
        Memory.putInt(address + 4L * (from + row), apart.lengths()[row]);
      }
      before.append(Value.of(entries));
      entries += apart.parts().rows();
    }
    this.lengths =
        IntegerVector.measured(
            address, Integer.BYTES, values.length(), values.validity(), workspace.kernels());
    this.offsets = before.build();
  }

  public static IntegerVector lengthsOf(DataType type, FlatVector values, Workspace workspace) {
    return new Shreds(type, values, workspace).lengths;
  }

  /// NULL where the value is.
  IntegerVector lengths() {
    return lengths;
  }

  /// A column with no entries has no parts.
  boolean hasEntries() {
    return entries > 0;
  }

  FlatVector offsets() {
    return offsets;
  }

  /// One field of all entries, in the memory of `owner`.
  FlatVector field(int index, Workspace owner) {
    VectorBuilder field = new VectorBuilder(type.part(index).physical(), owner);
    for (int from = 0; from < values.length(); from += Batch.MAX_ROWS) {
      int rows = Math.min(Batch.MAX_ROWS, values.length() - from);
      field.append(unpacker.unpack(values.slice(from, rows)).parts().column(index));
    }
    return field.build();
  }
}
