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

  @Scalar(name = "floor", type = "BIGINT -> BIGINT", risesWith = 0, doc = "Rounds down.")
  static long floor(long x) {
    return x;
  }

  @Scalar(name = "floor", type = "DECIMAL -> DECIMAL", rounds = true, risesWith = 0)
  static Int128 floor(Int128 x, Invocation call) {
    return toPlaces(x, 0, RoundingMode.FLOOR, call);
  }

  @Scalar(name = "floor", type = "DOUBLE -> BIGINT")
  static long floor(double x) {
    return toLongExact(Math.floor(x));
  }

  @Scalar(
      name = {"ceil", "ceiling"},
      type = "BIGINT -> BIGINT",
      risesWith = 0,
      doc = "Rounds up.")
  static long ceil(long x) {
    return x;
  }

  @Scalar(name = "ceil", type = "DECIMAL -> DECIMAL", rounds = true, risesWith = 0)
  static Int128 ceil(Int128 x, Invocation call) {
    return toPlaces(x, 0, RoundingMode.CEILING, call);
  }

  @Scalar(name = "ceil", type = "DOUBLE -> BIGINT")
  static long ceil(double x) {
    return toLongExact(Math.ceil(x));
  }

  @Scalar(
      name = "round",
      type = "BIGINT -> BIGINT",
      risesWith = 0,
      doc = "Rounds half away from zero, to a whole number or to `places`, which may be negative.")
  static long round(long x) {
    return x;
  }

  @Scalar(name = "round", type = "DECIMAL -> DECIMAL", rounds = true, risesWith = 0)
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

  @Scalar(name = "round", type = "DECIMAL, BIGINT -> DECIMAL", rounds = true, risesWith = 0)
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
      doc = "Rounds towards zero, to `places`.")
  static long truncateInteger(Int128 x, long places, Invocation call) {
    return toPlaces(x, places, RoundingMode.DOWN, call).longValueExact();
  }

  @Scalar(name = "truncate", type = "DECIMAL, BIGINT -> DECIMAL", rounds = true, risesWith = 0)
  static Int128 truncate(Int128 x, long places, Invocation call) {
    return toPlaces(x, places, RoundingMode.DOWN, call);
  }

  @Scalar(name = "truncate", type = "DOUBLE, BIGINT -> DOUBLE")
  static double truncate(double x, long places) {
    return toPlaces(x, places, RoundingMode.DOWN);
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
    x.shift(kept - scale, mode).scaleUp(call.resultType().scale() - kept);
    return x.requireDigits(DataType.MAX_DECIMAL_DIGITS);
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
      double shifted = mode == RoundingMode.HALF_UP ? scaled + 0.5 : scaled;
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
