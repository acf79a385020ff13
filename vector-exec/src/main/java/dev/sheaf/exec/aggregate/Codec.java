package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Puts one column's values in one of two forms that compare as the values do, and takes them out
/// again: longs, or strings of bytes. States that keep values thus know nothing of types.
final class Codec {
  private final DataType type;
  private final Kernels kernels;
  private final VectorBuffer flat;
  private final VectorBuffer encoded;

  Codec(DataType type, Workspace workspace) {
    this.type = type;
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
    this.encoded = workspace.newVectorBuffer();
  }

  static boolean usesBytes(DataType type) {
    return type.isWide() || type.physical() == PhysicalType.BYTES;
  }

  boolean usesBytes() {
    return usesBytes(type);
  }

  /// That of a view, or of a long.
  int width() {
    return usesBytes() ? Views.BYTES : Long.BYTES;
  }

  /// A [BytesVector], or an [IntegerVector] of 8 bytes. It is valid until the next call.
  FlatVector encode(Vector vector) {
    FlatVector values = flat.flatten(vector);
    return switch (values) {
      case BytesVector strings -> strings;
      case RealVector reals -> ordered(reals);
      case IntegerVector integers when !type.isWide() -> encoded.resize(integers, Long.BYTES);
      case IntegerVector _, WideVector _ -> bigEndian(values);
    };
  }

  /// Turns encoded rows into values, in place. A NULL row holds zeros.
  FlatVector decode(long address, int rows, long @Nullable [] validity) {
    if (type.physical() == PhysicalType.BYTES) {
      return new BytesVector(address, rows, validity);
    }
    if (type.isWide()) {
      for (int row = 0; row < rows; row++) {
        long view = address + 16L * row;
        if (Views.length(view) > 0) {
          long data = Views.data(view);
          Memory.putLong(view, Long.reverseBytes(Memory.getLong(data + 8)));
          Memory.putLong(view + 8, Long.reverseBytes(Memory.getLong(data)) ^ Long.MIN_VALUE);
        }
      }
      return new WideVector(address, rows, validity);
    }
    if (!type.isFloatingPoint()) {
      return IntegerVector.measured(address, Long.BYTES, rows, validity, kernels);
    }
    for (long at = address; at < address + 8L * rows; at += Long.BYTES) {
      Memory.putDouble(at, Reals.fromOrdered(Memory.getLong(at)));
    }
    return new RealVector(address, rows, validity);
  }

  /// -1, 0 or 1, as some bytes are before, equal to or after those of a blob.
  static int compare(long data, int length, long word) {
    int order = Views.compareBytes(data, Blobs.data(word), Math.min(length, Blobs.length(word)));
    return Integer.signum(order != 0 ? order : length - Blobs.length(word));
  }

  private IntegerVector ordered(RealVector reals) {
    long address = encoded.reserve(reals.length(), Long.BYTES);
    for (int row = 0; row < reals.length(); row++) {
      Memory.putLong(address + 8L * row, Reals.toOrdered(reals.getDouble(row)));
    }
    return IntegerVector.unbounded(address, Long.BYTES, reals.length(), reals.validity());
  }

  private BytesVector bigEndian(FlatVector integers) {
    int rows = integers.length();
    long views = encoded.reserve(rows, Views.BYTES + WideVector.WIDTH);
    for (int row = 0; row < rows; row++) {
      long data = views + 16L * (rows + row);
      Memory.putLong(data, Long.reverseBytes(Rows.high(integers, row) ^ Long.MIN_VALUE));
      Memory.putLong(data + 8, Long.reverseBytes(Rows.low(integers, row)));
      Views.write(views + 16L * row, data, WideVector.WIDTH);
    }
    return new BytesVector(views, rows, integers.validity());
  }
}
