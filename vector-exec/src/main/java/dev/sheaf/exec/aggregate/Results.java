package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// A vector of results, written row by row in order: all numbers, or all bytes. Integers stay at 64
/// bits until one needs more.
final class Results {
  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(DataType.MAX_DECIMAL_DIGITS);

  private final ByteArena strings;
  private final long address;
  private final int count;
  private final long[] validity;
  private final boolean bytes;
  private boolean hasNulls;
  private boolean wide;

  /// For numbers, or for bytes if no row is NULL.
  Results(VectorBuffer into, int count) {
    this(into, count, false);
  }

  Results(VectorBuffer into, int count, boolean bytes) {
    this.bytes = bytes;
    this.address = into.reserve(count, WideVector.WIDTH);
    this.strings = into.strings();
    this.count = count;
    this.validity = into.validity(count);
    Bits.fill(validity, count, true);
  }

  void setNull(int row) {
    if (bytes) {
      putHalves(row, 0, 0);
    } else {
      set(row, 0L);
    }
    Bits.clear(validity, row);
    hasNulls = true;
  }

  void set(int row, double value) {
    Memory.putDouble(address + 8L * row, value);
  }

  void set(int row, long value) {
    if (wide) {
      putHalves(row, value >> 63, value);
    } else {
      Memory.putLong(address + 8L * row, value);
    }
  }

  void set(int row, long high, long low) {
    if (high == low >> 63) {
      set(row, low);
      return;
    }
    for (int earlier = row - 1; !wide && earlier >= 0; earlier--) {
      long narrow = Memory.getLong(address + 8L * earlier);
      putHalves(earlier, narrow >> 63, narrow);
    }
    wide = true;
    putHalves(row, high, low);
  }

  /// Fails if the value does not fit `type`, which is BIGINT, LARGEINT or a DECIMAL of 38 digits.
  void set(int row, BigInteger value, DataType type, String function) {
    boolean fits =
        type.isDecimal()
            ? value.abs().compareTo(DECIMAL_LIMIT) < 0
            : value.bitLength() < (type.isWide() ? 2 * Long.SIZE : Long.SIZE);
    if (!fits) {
      throw new SheafException(
          ErrorCode.NUMERIC_OVERFLOW,
          "The %s %s is out of range for %s; cast the argument to %s"
              .formatted(
                  function,
                  new BigDecimal(value, type.scale()).toPlainString(),
                  type,
                  type.isWide() ? "DOUBLE" : "DECIMAL(38,0)"));
    }
    set(row, value.shiftRight(Long.SIZE).longValue(), value.longValue());
  }

  /// A long value goes on pointing to `data`.
  void setBytes(int row, long data, int length) {
    Views.write(address + 16L * row, data, length);
  }

  /// Copies a value that is not NULL.
  void copy(int row, FlatVector values, int index) {
    switch (values) {
      case IntegerVector _, WideVector _ ->
          set(row, Rows.high(values, index), Rows.low(values, index));
      case RealVector reals -> set(row, reals.getDouble(index));
      case BytesVector views -> {
        Views.copy(views.view(index), address + 16L * row);
        Views.detach(address + 16L * row, strings);
      }
    }
  }

  void copyBytes(int row, NestedBuilder built) {
    built.writeTo(address + 16L * row, strings);
  }

  void copyBytes(int row, TextBuilder built) {
    Views.write(address + 16L * row, built.bytes(), 0, built.length(), strings);
  }

  FlatVector as(PhysicalType type, Kernels kernels) {
    return switch (type) {
      case INTEGER -> asIntegers(kernels);
      case REAL -> asReals();
      case BYTES -> asBytes();
    };
  }

  FlatVector asIntegers(Kernels kernels) {
    return wide
        ? new WideVector(address, count, validity())
        : IntegerVector.measured(address, Long.BYTES, count, validity(), kernels);
  }

  FlatVector asReals() {
    return new RealVector(address, count, validity());
  }

  FlatVector asBytes() {
    return new BytesVector(address, count, validity());
  }

  FlatVector decodedBy(Codec codec) {
    return codec.decode(address, count, validity());
  }

  private long @Nullable [] validity() {
    return hasNulls ? validity : null;
  }

  private void putHalves(int row, long high, long low) {
    Memory.putLong(address + 16L * row, low);
    Memory.putLong(address + 16L * row + 8, high);
  }
}
