package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Decimals;
import dev.sheaf.exec.value.Int128;
import java.math.BigDecimal;
import java.math.RoundingMode;

final class RoundingFunctions {
  /// More places than any number has, on either side of the point.
  private static final int MOST_PLACES = 400;

  private RoundingFunctions() {}

  @Scalar(
      name = {"floor", "dfloor"},
      type = "BIGINT -> BIGINT",
      risesWith = 0,
      doc = "Rounds down.")
  static long floor(long x) {
    return x;
  }

  @Scalar(name = "floor", type = "DECIMAL -> DECIMAL", rounds = RoundingMode.FLOOR, risesWith = 0)
  static Int128 floor(Int128 x, Invocation call) {
    return toPlaces(x, 0, RoundingMode.FLOOR, call);
  }

  @Scalar(name = "floor", type = "DOUBLE -> BIGINT")
  static long floor(double x) {
    return toLongExact(Math.floor(x));
  }

  @Scalar(
      name = {"ceil", "ceiling", "dceil"},
      type = "BIGINT -> BIGINT",
      risesWith = 0,
      doc = "Rounds up.")
  static long ceil(long x) {
    return x;
  }

  @Scalar(name = "ceil", type = "DECIMAL -> DECIMAL", rounds = RoundingMode.CEILING, risesWith = 0)
  static Int128 ceil(Int128 x, Invocation call) {
    return toPlaces(x, 0, RoundingMode.CEILING, call);
  }

  @Scalar(name = "ceil", type = "DOUBLE -> BIGINT")
  static long ceil(double x) {
    return toLongExact(Math.ceil(x));
  }

  @Scalar(
      name = {"round", "dround"},
      type = "BIGINT -> BIGINT",
      risesWith = 0,
      doc = "Rounds half away from zero, to a whole number or to `places`, which may be negative.")
  static long round(long x) {
    return x;
  }

  @Scalar(name = "round", type = "DECIMAL -> DECIMAL", rounds = RoundingMode.HALF_UP, risesWith = 0)
  static Int128 round(Int128 x, Invocation call) {
    return toPlaces(x, 0, RoundingMode.HALF_UP, call);
  }

  @Scalar(name = "round", type = "DOUBLE -> BIGINT")
  static long round(double x) {
    double nearestEven = Math.rint(x);
    return toLongExact(Math.abs(x - nearestEven) == 0.5 ? x + Math.copySign(0.5, x) : nearestEven);
  }

  @Scalar(name = "round", type = "BIGINT, BIGINT -> BIGINT", risesWith = 0)
  static long roundInteger(Int128 x, long places, Invocation call) {
    return toPlaces(x, places, RoundingMode.HALF_UP, call).longValueExact();
  }

  @Scalar(
      name = "round",
      type = "DECIMAL, BIGINT -> DECIMAL",
      rounds = RoundingMode.HALF_UP,
      risesWith = 0)
  static Int128 round(Int128 x, long places, Invocation call) {
    return toPlaces(x, places, RoundingMode.HALF_UP, call);
  }

  @Scalar(name = "round", type = "DOUBLE, BIGINT -> DOUBLE")
  static double round(double x, long places) {
    return toPlaces(x, places, RoundingMode.HALF_UP);
  }

  @Scalar(
      name = "truncate",
      type = "BIGINT, BIGINT -> BIGINT",
      risesWith = 0,
      doc = "Rounds towards zero, to a whole number or to `places`.")
  static long truncateInteger(Int128 x, long places, Invocation call) {
    return toPlaces(x, places, RoundingMode.DOWN, call).longValueExact();
  }

  @Scalar(
      name = "truncate",
      type = "DECIMAL, BIGINT -> DECIMAL",
      rounds = RoundingMode.DOWN,
      risesWith = 0)
  static Int128 truncate(Int128 x, long places, Invocation call) {
    return toPlaces(x, places, RoundingMode.DOWN, call);
  }

  @Scalar(name = "truncate", type = "DOUBLE, BIGINT -> DOUBLE")
  static double truncate(double x, long places) {
    return toPlaces(x, places, RoundingMode.DOWN);
  }

  @Scalar(name = "truncate", type = "DECIMAL -> DECIMAL", rounds = RoundingMode.DOWN, risesWith = 0)
  static Int128 truncate(Int128 x, Invocation call) {
    return toPlaces(x, 0, RoundingMode.DOWN, call);
  }

  @Scalar(name = "truncate", type = "DOUBLE -> DOUBLE")
  static double truncate(double x) {
    return Math.copySign(Math.floor(Math.abs(x)), x);
  }

  @Scalar(
      name = "round_bankers",
      type = {"DECIMAL -> DECIMAL", "DECIMAL, BIGINT -> DECIMAL"},
      rounds = RoundingMode.HALF_EVEN,
      risesWith = 0,
      doc = "Like `round`, but a half goes to the even neighbour.")
  static Int128 roundToEven(Int128 x, Invocation call) {
    long places = call.argumentCount() > 1 ? call.integer(1) : 0;
    return toPlaces(x, places, RoundingMode.HALF_EVEN, call);
  }

  @Scalar(name = "round_bankers", type = "DOUBLE -> DOUBLE")
  static double roundToEven(double x) {
    return Math.rint(x);
  }

  @Scalar(name = "round_bankers", type = "DOUBLE, BIGINT -> DOUBLE")
  static double roundToEven(double x, long places) {
    return toPlaces(x, places, RoundingMode.HALF_EVEN);
  }

  @Scalar(
      name = "even",
      type = "DOUBLE -> DOUBLE",
      doc = "Rounds away from zero to an even number.")
  static double even(double x) {
    return Math.copySign(2 * Math.ceil(Math.ceil(Math.abs(x)) / 2), x);
  }

  private static long toLongExact(double whole) {
    if (whole >= -0x1p63 && whole < 0x1p63) {
      return (long) whole;
    }
    throw new ArithmeticException("overflow");
  }

  private static Int128 toPlaces(Int128 x, long places, RoundingMode mode, Invocation call) {
    int scale = call.type(0).scale();
    int kept = Math.clamp(places, -DataType.MAX_DECIMAL_DIGITS - 1, scale);
    int dropped = scale - kept;
    if (mode == RoundingMode.HALF_EVEN && !(x.fitsLong() && dropped <= Int128.LONG_DIGITS)) {
      x.set(new BigDecimal(x.toBigInteger(), dropped).setScale(0, mode).unscaledValue());
    } else {
      x.shift(-dropped, mode);
    }
    int zeros = call.resultType().scale() - kept;
    return zeros == 0 ? x : x.scaleUp(zeros).requireDigits(DataType.MAX_DECIMAL_DIGITS);
  }

  /// Rounds the number as it is written, so 1.005 rounds up although its double is a little less.
  private static double toPlaces(double x, long places, RoundingMode mode) {
    if (!Double.isFinite(x)) {
      return x;
    }
    if (places >= 0 && places <= Decimals.EXACT_POWERS) {
      double power = Decimals.powerOfTen((int) places);
      double scaled = Math.abs(x) * power;
      double nearest = Math.rint(scaled);
      if (scaled < 1e14 && nearest / power == Math.abs(x)) {
        return x;
      }
      double shifted = mode == RoundingMode.DOWN ? scaled : scaled + 0.5;
      if (Math.abs(shifted - Math.rint(shifted)) > shifted * 1e-15) {
        return Math.copySign(Math.floor(shifted) / power, x);
      }
    }
    int kept = Math.clamp(places, -MOST_PLACES, MOST_PLACES);
    double rounded = BigDecimal.valueOf(x).setScale(kept, mode).doubleValue();
    if (Double.isInfinite(rounded)) {
      throw new ArithmeticException("overflow");
    }
    return rounded;
  }
}
