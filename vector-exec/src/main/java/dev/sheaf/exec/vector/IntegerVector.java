package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import org.jspecify.annotations.Nullable;

/// Signed integers of 1, 2, 4 or 8 bytes, whatever their SQL type.
///
/// Every row, NULL or not, lies from `min` to `max`. The bounds fit the width; they need not be
/// tight, but tighter ones make later operators faster.
public record IntegerVector(
    long address, int width, int length, long @Nullable [] validity, long min, long max)
    implements FlatVector {

  /// A vector of whose values nothing is known.
  public static IntegerVector unbounded(
      long address, int width, int length, long @Nullable [] validity) {
    long max = Long.MAX_VALUE >> (Long.SIZE - 8 * width);
    return new IntegerVector(address, width, length, validity, ~max, max);
  }

  /// A vector with the tightest bounds, found by reading it.
  public static IntegerVector measured(
      long address, int width, int length, long @Nullable [] validity, Kernels kernels) {
    if (length == 0) {
      return new IntegerVector(address, width, 0, validity, 0, 0);
    }
    long min = kernels.reduce().min(address, width, length);
    long max = kernels.reduce().max(address, width, length);
    return new IntegerVector(address, width, length, validity, min, max);
  }

  /// The narrowest width that holds both values.
  public static int widthFor(long min, long max) {
    long magnitude = (min ^ (min >> 63)) | (max ^ (max >> 63));
    if (magnitude <= Short.MAX_VALUE) {
      return magnitude <= Byte.MAX_VALUE ? 1 : 2;
    }
    return magnitude <= Integer.MAX_VALUE ? 4 : 8;
  }

  public long getLong(int row) {
    return Memory.getInteger(address, width, row);
  }

  public IntegerVector tightened(Kernels kernels) {
    return measured(address, width, length, validity, kernels);
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(getLong(row));
  }

  @Override
  public IntegerVector at(long address, int length, long @Nullable [] validity) {
    return new IntegerVector(address, width, length, validity, min, max);
  }

  @Override
  public IntegerVector slice(int from, int count) {
    return (IntegerVector) FlatVector.super.slice(from, count);
  }
}
