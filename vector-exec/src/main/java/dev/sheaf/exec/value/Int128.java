package dev.sheaf.exec.value;

import com.google.common.math.LongMath;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/// A signed 128-bit integer that changes in place, so that a loop over decimals allocates nothing.
/// An operation whose result does not fit throws [ArithmeticException].
public final class Int128 {
  /// The most digits that always fit a long.
  public static final int LONG_DIGITS = 18;

  private static final Int128[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, DataType.MAX_DECIMAL_DIGITS)
          .mapToObj(digits -> new Int128().set(BigInteger.TEN.pow(digits)))
          .toArray(Int128[]::new);

  private static final Divisor[] DIVISORS =
      IntStream.rangeClosed(0, LONG_DIGITS)
          .mapToObj(digits -> Divisor.of(LongMath.pow(10, digits)))
          .toArray(Divisor[]::new);

  private long high;
  private long low;

  /// For 0 to [#LONG_DIGITS] digits.
  public static long powerOfTen(int digits) {
    return POWERS_OF_TEN[digits].longValueExact();
  }

  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  public Int128 set(long value) {
    return set(value >> 63, value);
  }

  public Int128 set(long high, long low) {
    this.high = high;
    this.low = low;
    return this;
  }

  public Int128 set(Int128 other) {
    return set(other.high, other.low);
  }

  public Int128 set(BigInteger value) {
    if (value.bitLength() > 127) {
      throw overflow();
    }
    return set(value.shiftRight(Long.SIZE).longValue(), value.longValue());
  }

  public boolean fitsLong() {
    return high == low >> 63;
  }

  public long longValueExact() {
    if (!fitsLong()) {
      throw overflow();
    }
    return low;
  }

  public Value toValue() {
    return Value.ofHalves(high, low);
  }

  public BigInteger toBigInteger() {
    return toValue().asBigInteger();
  }

  public int signum() {
    return high == 0 && low == 0 ? 0 : (int) (high >> 63) | 1;
  }

  public int compare(Int128 other) {
    return compare(high, low, other);
  }

  /// Whether the magnitude has at most this many decimal digits, which may be fewer than none.
  public boolean fitsDigits(int digits) {
    Int128 limit = POWERS_OF_TEN[Math.max(digits, 0)];
    if (high >= 0) {
      return compare(limit) < 0;
    }
    long magnitudeHigh = low == 0 ? -high : ~high;
    return magnitudeHigh >= 0 && compare(magnitudeHigh, -low, limit) < 0;
  }

  public Int128 requireDigits(int digits) {
    if (!fitsDigits(digits)) {
      throw overflow();
    }
    return this;
  }

  public Int128 negate() {
    return set(low == 0 ? Math.negateExact(high) : ~high, -low);
  }

  public Int128 abs() {
    return fitsLong() && low != Long.MIN_VALUE ? set(Math.abs(low)) : high < 0 ? negate() : this;
  }

  public Int128 add(long value) {
    return add(value >> 63, value);
  }

  public Int128 add(Int128 other) {
    return add(other.high, other.low);
  }

  public Int128 subtract(Int128 other) {
    // ~x is -x - 1, which unlike -x always fits.
    return set(~high, ~low).add(other).set(~high, ~low);
  }

  public Int128 multiply(long factor) {
    return multiply(factor >> 63, factor);
  }

  public Int128 multiply(Int128 factor) {
    return multiply(factor.high, factor.low);
  }

  /// Moves the decimal point: multiplies by ten to a power, which rounds if it is negative.
  public Int128 shift(int digits, RoundingMode mode) {
    if (Math.abs(digits) > DataType.MAX_DECIMAL_DIGITS) {
      return divideSlowly(digits, BigInteger.ONE, mode);
    }
    if (digits < 0 && digits >= -LONG_DIGITS && fitsLong()) {
      Divisor power = DIVISORS[-digits];
      return set(rounded(low, power.divide(low), power.value(), mode));
    }
    if (digits < 0) {
      return divide(0, POWERS_OF_TEN[-digits], mode);
    }
    return digits == 0 ? this : multiply(POWERS_OF_TEN[digits]);
  }

  /// Multiplies by ten to the power of `digits`, which is not negative.
  public Int128 scaleUp(int digits) {
    return shift(digits, RoundingMode.DOWN);
  }

  /// Multiplies by ten to the power of `digits` and divides, with no overflow in between.
  ///
  /// @param mode DOWN, HALF_UP, FLOOR or CEILING
  public Int128 divide(int digits, Int128 divisor, RoundingMode mode) {
    if (!divisor.fitsDigits(LONG_DIGITS) || !fitsDigits(DataType.MAX_DECIMAL_DIGITS - digits)) {
      return divideSlowly(digits, divisor.toBigInteger(), mode);
    }
    if (divisor.low > 0
        && digits >= 0
        && digits < LONG_DIGITS
        && fitsDigits(LONG_DIGITS - digits)) {
      long scaled = low * POWERS_OF_TEN[digits].low;
      return set(rounded(scaled, scaled / divisor.low, divisor.low, mode));
    }
    boolean negative = (high ^ divisor.high) < 0;
    long magnitude = Math.abs(divisor.low);
    long rest = scaleUp(digits).abs().divideMagnitude(magnitude);
    boolean awayFromZero =
        switch (mode) {
          case HALF_UP -> rest >= magnitude - rest;
          case FLOOR -> negative && rest != 0;
          case CEILING -> !negative && rest != 0;
          default -> false;
        };
    add(awayFromZero ? 1 : 0);
    return negative ? negate() : this;
  }

  /// Divides a value that is not negative by a positive one, and returns the remainder.
  public long divideMagnitude(long divisor) {
    if (high == 0 && low >= 0) {
      long rest = low % divisor;
      low /= divisor;
      return rest;
    }
    long rest = high % divisor;
    high /= divisor;
    // Long division, bringing down as many bits at a time as fit beside a remainder.
    int stride = Long.numberOfLeadingZeros(divisor);
    for (int left = Long.SIZE; left > 0; left -= stride) {
      int bits = Math.min(stride, left);
      long part = rest << bits | low >>> -bits;
      long quotient = Long.divideUnsigned(part, divisor);
      rest = part - quotient * divisor;
      low = low << bits | quotient;
    }
    return rest;
  }

  private Int128 divideSlowly(int digits, BigInteger divisor, RoundingMode mode) {
    BigDecimal dividend = new BigDecimal(toBigInteger(), -digits);
    return set(dividend.divide(new BigDecimal(divisor), 0, mode).toBigInteger());
  }

  private Int128 add(long otherHigh, long otherLow) {
    long sumLow = low + otherLow;
    long sumHigh = high + otherHigh + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
    if (((high ^ sumHigh) & (otherHigh ^ sumHigh)) < 0) {
      throw overflow();
    }
    return set(sumHigh, sumLow);
  }

  private Int128 multiply(long otherHigh, long otherLow) {
    if (fitsLong() && otherHigh == otherLow >> 63) {
      return set(Math.multiplyHigh(low, otherLow), low * otherLow);
    }
    // The product wraps around silently, so doubles estimate its size. Their error is far less than
    // the gap between this and 127 bits.
    if (Math.abs(estimate(high, low) * estimate(otherHigh, otherLow)) > 1.7e38) {
      return set(toBigInteger().multiply(Value.ofHalves(otherHigh, otherLow).asBigInteger()));
    }
    return set(
        Math.unsignedMultiplyHigh(low, otherLow) + high * otherLow + low * otherHigh,
        low * otherLow);
  }

  private static double estimate(long high, long low) {
    return (high + (low < 0 ? 1.0 : 0.0)) * 0x1p64 + (double) low;
  }

  private static int compare(long high, long low, Int128 other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  private static ArithmeticException overflow() {
    return new ArithmeticException("overflow");
  }

  /// Corrects `x / divisor`, with no branch on the number, since that would be mispredicted.
  private static long rounded(long x, long quotient, long divisor, RoundingMode mode) {
    long rest = x - quotient * divisor;
    long sign = x >> 63 | 1;
    long beyondHalf = 2 * rest * sign - divisor;
    return switch (mode) {
      case FLOOR -> quotient + (rest >> 63);
      case CEILING -> quotient - (-rest >> 63);
      case HALF_UP -> quotient + (sign & ~beyondHalf >> 63);
      case HALF_EVEN -> quotient + (sign & -(beyondHalf + (quotient & 1)) >> 63);
      default -> quotient;
    };
  }
}
