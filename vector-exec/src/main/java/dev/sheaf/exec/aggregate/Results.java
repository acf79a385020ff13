package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;

/// A vector of numbers, written row by row in order. Integers stay at 64 bits until one needs more.
final class Results {
  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(DataType.MAX_DECIMAL_DIGITS);

  private final long address;
  private final int count;
  private final long[] validity;
  private boolean hasNulls;
  private boolean wide;

  Results(VectorBuffer into, int count) {
    this.address = into.reserve(count, WideVector.WIDTH);
    this.count = count;
    this.validity = into.validity(count);
    Bits.fill(validity, count, true);
  }

  void setNull(int row) {
    set(row, 0L);
    Bits.clear(validity, row);
    hasNulls = true;
  }

  void set(int row, double value) {
    Memory.putDouble(address + 8L * row, value);
  }

  void set(int row, long value) {
    if (wide) {
      setHalves(row, value >> 63, value);
    } else {
      Memory.putLong(address + 8L * row, value);
    }
  }

  /// Fails if the value does not fit `type`, which is BIGINT or a DECIMAL of 38 digits.
  void set(int row, BigInteger value, DataType type, String function) {
    if (value.bitLength() < Long.SIZE) {
      set(row, value.longValue());
      return;
    }
    if (!type.isDecimal() || value.abs().compareTo(DECIMAL_LIMIT) >= 0) {
      throw new SheafException(
          ErrorCode.NUMERIC_OVERFLOW,
          "The %s %s is out of range for %s; cast the argument to %s"
              .formatted(
                  function,
                  new BigDecimal(value, type.scale()).toPlainString(),
                  type,
                  type.isDecimal() ? "DOUBLE" : "DECIMAL(38,0)"));
    }
    for (int earlier = row - 1; !wide && earlier >= 0; earlier--) {
      long narrow = Memory.getLong(address + 8L * earlier);
      setHalves(earlier, narrow >> 63, narrow);
    }
    wide = true;
    setHalves(row, value.shiftRight(Long.SIZE).longValue(), value.longValue());
  }

  FlatVector asIntegers(Kernels kernels) {
    long[] valid = hasNulls ? validity : null;
    return wide
        ? new WideVector(address, count, valid)
        : IntegerVector.measured(address, Long.BYTES, count, valid, kernels);
  }

  FlatVector asReals() {
    return new RealVector(address, count, hasNulls ? validity : null);
  }

  private void setHalves(int row, long high, long low) {
    Memory.putLong(address + 16L * row, low);
    Memory.putLong(address + 16L * row + 8, high);
  }
}
