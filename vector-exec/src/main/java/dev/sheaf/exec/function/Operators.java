package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// The arithmetic that kernels leave over: division, and whatever may overflow or needs 128 bits.
public final class Operators {
  public static final RowFunction ADD_INTEGERS = named("addIntegers");
  public static final RowFunction SUBTRACT_INTEGERS = named("subtractIntegers");
  public static final RowFunction MULTIPLY_INTEGERS = named("multiplyIntegers");
  public static final RowFunction QUOTIENT_OF_INTEGERS = named("quotientOfIntegers");
  public static final RowFunction REMAINDER_OF_INTEGERS = named("remainderOfIntegers");
  public static final RowFunction QUOTIENT_OF_REALS = named("quotientOfReals");
  public static final RowFunction REMAINDER_OF_REALS = named("remainderOfReals");
  public static final RowFunction ADD_DECIMALS = named("addDecimals");
  public static final RowFunction SUBTRACT_DECIMALS = named("subtractDecimals");
  public static final RowFunction MULTIPLY_DECIMALS = named("multiplyDecimals");
  public static final RowFunction DIVIDE_DECIMALS = named("divideDecimals");
  public static final RowFunction QUOTIENT_OF_DECIMALS = named("quotientOfDecimals");
  public static final RowFunction REMAINDER_OF_DECIMALS = named("remainderOfDecimals");

  public static final RowFunction ADD_LARGE = named("addLarge");
  public static final RowFunction SUBTRACT_LARGE = named("subtractLarge");
  public static final RowFunction MULTIPLY_LARGE = named("multiplyLarge");
  public static final RowFunction QUOTIENT_OF_LARGE = named("quotientOfLarge");

  /// -1, 0 or 1, for decimals of any scales.
  public static final RowFunction COMPARE_DECIMALS = named("compareDecimals");

  private static final int MOST_DIGITS = DataType.MAX_DECIMAL_DIGITS;

  private Operators() {}

  static long addIntegers(long x, long y) {
    return Math.addExact(x, y);
  }

  static long subtractIntegers(long x, long y) {
    return Math.subtractExact(x, y);
  }

  static long multiplyIntegers(long x, long y) {
    return Math.multiplyExact(x, y);
  }

  static long quotientOfIntegers(long x, long y, Invocation call) {
    return y == 0 ? call.nullResult() : Math.divideExact(x, y);
  }

  static long remainderOfIntegers(long x, long y, Invocation call) {
    return y == 0 ? call.nullResult() : x % y;
  }

  static long quotientOfReals(double x, double y, Invocation call) {
    return y == 0
        ? call.nullResult()
        : RoundingFunctions.floor(Math.abs(x / y)) * MathFunctions.sign(x / y);
  }

  static double remainderOfReals(double x, double y, Invocation call) {
    return y == 0 ? call.nullResult() : x % y;
  }

  static Int128 addLarge(Int128 x, Int128 y) {
    return x.add(y);
  }

  static Int128 subtractLarge(Int128 x, Int128 y) {
    return x.subtract(y);
  }

  static Int128 multiplyLarge(Int128 x, Int128 y) {
    return x.multiply(y);
  }

  static @Nullable Int128 quotientOfLarge(Int128 x, Int128 y) {
    return y.signum() == 0 ? null : x.divide(0, y, RoundingMode.DOWN);
  }

  static Int128 addDecimals(Int128 x, Int128 y, Invocation call) {
    int scale = call.resultType().scale();
    x.scaleUp(scale - call.type(0).scale()).add(y.scaleUp(scale - call.type(1).scale()));
    return x.requireDigits(MOST_DIGITS);
  }

  static Int128 subtractDecimals(Int128 x, Int128 y, Invocation call) {
    return addDecimals(x, y.negate(), call);
  }

  static Int128 multiplyDecimals(Int128 x, Int128 y) {
    return x.multiply(y).requireDigits(MOST_DIGITS);
  }

  static @Nullable Int128 divideDecimals(Int128 x, Int128 y, Invocation call) {
    int digits = call.resultType().scale() + extraPlacesOfSecond(call);
    return y.signum() == 0
        ? null
        : x.divide(digits, y, RoundingMode.HALF_UP).requireDigits(MOST_DIGITS);
  }

  static long quotientOfDecimals(Int128 x, Int128 y, Invocation call) {
    if (y.signum() == 0) {
      return call.nullResult();
    }
    int digits = extraPlacesOfSecond(call);
    x.shift(Math.min(digits, 0), RoundingMode.DOWN);
    return x.divide(Math.max(digits, 0), y, RoundingMode.DOWN).longValueExact();
  }

  static @Nullable Int128 remainderOfDecimals(Int128 x, Int128 y, Invocation call) {
    if (y.signum() == 0) {
      return null;
    }
    int upX = Math.max(0, extraPlacesOfSecond(call));
    int upY = Math.max(0, -extraPlacesOfSecond(call));
    if (x.fitsDigits(Int128.LONG_DIGITS - upX) && y.fitsDigits(Int128.LONG_DIGITS - upY)) {
      return x.set(x.scaleUp(upX).low() % y.scaleUp(upY).low());
    }
    BigInteger dividend = x.toBigInteger().multiply(BigInteger.TEN.pow(upX));
    return x.set(dividend.remainder(y.toBigInteger().multiply(BigInteger.TEN.pow(upY))));
  }

  static long compareDecimals(Int128 x, Int128 y, Invocation call) {
    int digits = extraPlacesOfSecond(call);
    return digits >= 0 ? compareScaledUp(x, digits, y) : -compareScaledUp(y, -digits, x);
  }

  private static int compareScaledUp(Int128 x, int digits, Int128 y) {
    if (digits == 0 || x.fitsDigits(MOST_DIGITS - digits)) {
      return x.scaleUp(digits).compare(y);
    }
    return y.fitsDigits(MOST_DIGITS)
        ? x.signum()
        : x.toBigInteger().multiply(BigInteger.TEN.pow(digits)).compareTo(y.toBigInteger());
  }

  private static int extraPlacesOfSecond(Invocation call) {
    return call.type(1).scale() - call.type(0).scale();
  }

  private static RowFunction named(String method) {
    return RowFunction.of(Operators.class, method);
  }
}
