package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads a row's conditions as the bits of a long: from an array, or else from a column each. NULL
/// counts as false.
final class Conditions {
  static final int MAX = Long.SIZE;

  private final int firstColumn;
  private final @Nullable Unpacker unpacker;
  private final VectorBuffer flat;
  private final Buffer masks;
  private int[] lengths = new int[0];

  /// @param types those of all the aggregate's arguments
  Conditions(List<DataType> types, int firstColumn, Workspace workspace) {
    DataType first = types.get(firstColumn);
    this.firstColumn = firstColumn;
    this.unpacker = first.isNested() ? new Unpacker(first, workspace) : null;
    this.flat = workspace.newVectorBuffer();
    this.masks = workspace.newBuffer();
  }

  static void checkCount(int conditions) {
    if (conditions > MAX) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "An aggregate takes at most %d conditions, not %d".formatted(MAX, conditions));
    }
  }

  /// The address of a long for each row.
  long read(Batch values) {
    long address = masks.reserveZeroed(8L * values.rows());
    if (unpacker != null) {
      readArrays(unpacker.unpack(values, firstColumn), address);
      return address;
    }
    for (int column = firstColumn; column < values.columnCount(); column++) {
      IntegerVector truths = (IntegerVector) flat.flatten(values.column(column));
      for (int row = 0; row < values.rows(); row++) {
        Count.increase(address + 8L * row, bit(truths, row) << (column - firstColumn));
      }
    }
    return address;
  }

  /// How many conditions a row of the batch that was last read has.
  int count(Batch values, int row) {
    return unpacker != null ? lengths[row] : values.columnCount() - firstColumn;
  }

  private void readArrays(Entries arrays, long address) {
    lengths = arrays.lengths();
    IntegerVector truths = (IntegerVector) flat.flatten(arrays.parts().column(0));
    for (int row = 0; row < arrays.rows(); row++) {
      checkCount(lengths[row]);
      for (int position = 0; position < lengths[row]; position++) {
        Count.increase(
            address + 8L * row, bit(truths, arrays.starts()[row] + position) << position);
      }
    }
  }

  private static long bit(IntegerVector truths, int row) {
    return truths.isNull(row) ? 0 : truths.getLong(row);
  }
}
