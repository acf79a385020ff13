package dev.sheaf.exec.window;

import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// An offset of a RANGE frame, as a step from a row's key to the key at which its frame starts or
/// ends. Keys of every type are taken as 128-bit integers that ascend with the rows. Used by one
/// thread.
final class Distance {
  /// No two keys are further apart than this.
  private static final BigInteger LONGEST = BigInteger.ONE.shiftLeft(128).subtract(BigInteger.ONE);

  /// Longer than the calendar in any unit that counts months.
  private static final BigDecimal MOST_MONTHS = BigDecimal.valueOf(1 << 20);

  private final boolean descending;
  private final boolean downward;
  private final boolean dates;
  private final double real;
  private final @Nullable DateUnit months;

  /// The halves of an unsigned length.
  private final long lengthHigh;

  private final long lengthLow;

  private long targetHigh;
  private long targetLow;

  /// -1 or 1 if the target lies before or after all values, and otherwise 0.
  private int beyond;

  /// @param isStart whether the offset starts its frame
  Distance(Frame.Bound.Offset offset, boolean isStart, DataType key, boolean descending) {
    DateUnit interval = offset.interval();
    this.descending = descending;
    this.downward = offset.preceding() != descending;
    this.dates = key.kind() == TypeKind.DATE;
    this.real = offset.amount().doubleValue();
    this.months = interval != null && countsMonths(interval) ? interval : null;

    // A bound between two values of the key's type moves to the one that is inside the frame.
    RoundingMode rounding = isStart == offset.preceding() ? RoundingMode.DOWN : RoundingMode.UP;
    BigDecimal amount = offset.amount();
    if (interval == null) {
      amount = amount.movePointRight(key.scale());
    } else if (months == null) {
      BigDecimal micros = amount.multiply(BigDecimal.valueOf(interval.add(0, 1)));
      amount = micros.divide(BigDecimal.valueOf(dates ? Dates.DAY : 1), 0, rounding);
    } else {
      amount = amount.min(MOST_MONTHS);
    }
    BigInteger length = amount.setScale(0, rounding).toBigInteger().min(LONGEST);
    this.lengthHigh = length.shiftRight(Long.SIZE).longValue();
    this.lengthLow = length.longValue();
  }

  static boolean countsMonths(DateUnit unit) {
    return unit.compareTo(DateUnit.MONTH) >= 0;
  }

  /// Sets the target to the key of a row, which is not NULL, moved by this distance.
  void aimFrom(FlatVector keys, int row) {
    beyond = 0;
    if (keys instanceof RealVector reals) {
      double key = reals.getDouble(row);
      aimAt(Reals.toOrdered(downward ? key - real : key + real));
    } else if (months != null) {
      aimByMonths(months, Rows.low(keys, row));
    } else {
      aimFrom(Rows.high(keys, row), Rows.low(keys, row));
    }
  }

  /// Negative if the key of a row, which is not NULL, sorts before the target.
  int compare(FlatVector keys, int row) {
    int order;
    if (beyond != 0) {
      order = -beyond;
    } else if (keys instanceof IntegerVector integers) {
      order = compare(integers.getLong(row));
    } else if (keys instanceof RealVector reals) {
      order = compare(Reals.toOrdered(reals.getDouble(row)));
    } else {
      order = compare(Rows.high(keys, row), Rows.low(keys, row));
    }
    return descending ? -order : order;
  }

  private int compare(long key) {
    return compare(key >> 63, key);
  }

  private int compare(long high, long low) {
    return high == targetHigh
        ? Long.compareUnsigned(low, targetLow)
        : Long.compare(high, targetHigh);
  }

  private void aimFrom(long high, long low) {
    if (downward) {
      targetLow = low - lengthLow;
      targetHigh = high - lengthHigh - (Long.compareUnsigned(low, lengthLow) < 0 ? 1 : 0);
      beyond = compare(high, low) < 0 ? -1 : 0;
    } else {
      targetLow = low + lengthLow;
      targetHigh = high + lengthHigh + (Long.compareUnsigned(targetLow, low) < 0 ? 1 : 0);
      beyond = compare(high, low) > 0 ? 1 : 0;
    }
  }

  private void aimByMonths(DateUnit unit, long key) {
    try {
      long time = unit.add(dates ? key * Dates.DAY : key, downward ? -lengthLow : lengthLow);
      aimAt(dates ? Dates.dayOf(time) : time);
    } catch (ArithmeticException _) {
      beyond = downward ? -1 : 1;
    }
  }

  private void aimAt(long key) {
    targetHigh = key >> 63;
    targetLow = key;
  }
}
