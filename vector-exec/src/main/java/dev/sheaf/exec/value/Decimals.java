package dev.sheaf.exec.value;

import dev.sheaf.exec.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/// Conversions between decimals and doubles.
public final class Decimals {
  /// Integers up to this, and powers of ten up to [#EXACT_POWERS], are exact as doubles, so one
  /// operation on two of them is correctly rounded.
  public static final long EXACT_INTEGERS = 1L << 53;

  public static final int EXACT_POWERS = 22;

  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, DataType.MAX_DECIMAL_DIGITS)
          .mapToDouble(digits -> BigInteger.TEN.pow(digits).doubleValue())
          .toArray();

  private Decimals() {}

  public static double powerOfTen(int digits) {
    return POWERS_OF_TEN[digits];
  }

  /// The nearest double.
  public static double toDouble(Int128 unscaled, int scale) {
    long low = unscaled.low();
    boolean small = low >= -EXACT_INTEGERS && low <= EXACT_INTEGERS && scale <= EXACT_POWERS;
    if (unscaled.fitsLong() && (small || scale == 0)) {
      return (double) low / POWERS_OF_TEN[scale];
    }
    long high = unscaled.high();
    if (scale == 0 && high != Long.MIN_VALUE) {
      return high < 0 ? -toDouble(low == 0 ? -high : ~high, -low) : toDouble(high, low);
    }
    return new BigDecimal(unscaled.toBigInteger(), scale).doubleValue();
  }

  /// Of a magnitude that is past a long: its first 63 bits, the last of which stands for the rest.
  private static double toDouble(long high, long low) {
    int dropped = Long.SIZE + 1 - Long.numberOfLeadingZeros(high);
    long kept = high << -dropped | (low >>> 1) >>> (dropped - 1);
    return Math.scalb((double) (kept | (low << -dropped == 0 ? 0 : 1)), dropped);
  }

  /// Rounds a finite double as it is written, half away from zero: 1.005 becomes 1.01.
  public static Int128 fromDouble(double value, int scale, Int128 into) {
    double scaled = value * POWERS_OF_TEN[scale];
    double nearest = Math.rint(scaled);
    if (0.5 - Math.abs(scaled - nearest) > Math.abs(scaled) * 1e-15) {
      return into.set((long) nearest);
    }
    BigDecimal written = BigDecimal.valueOf(value);
    return into.set(written.setScale(scale, RoundingMode.HALF_UP).unscaledValue());
  }
}
