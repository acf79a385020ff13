package dev.sheaf.exec.function;

/// Angles are in radians. Outside its domain, a function gives NULL.
final class TrigonometricFunctions {
  private static final String UNARY = "DOUBLE -> DOUBLE";

  /// From here on, adding one to a square changes nothing, and the square may overflow.
  private static final double HUGE = 0x1p28;

  /// In metres, as in the S2 library.
  private static final double EARTH_RADIUS = 6_371_010;

  private TrigonometricFunctions() {}

  @Scalar(name = "sin", type = UNARY, doc = "The sine.")
  static double sin(double x) {
    return Math.sin(x);
  }

  @Scalar(name = "cos", type = UNARY, doc = "The cosine.")
  static double cos(double x) {
    return Math.cos(x);
  }

  @Scalar(name = "tan", type = UNARY, doc = "The tangent.")
  static double tan(double x) {
    return Math.tan(x);
  }

  @Scalar(name = "cot", type = UNARY, doc = "The cotangent.")
  static double cot(double x, Invocation call) {
    return x == 0 ? call.nullResult() : 1 / Math.tan(x);
  }

  @Scalar(name = "asin", type = UNARY, doc = "The arc sine.")
  static double asin(double x, Invocation call) {
    return Math.abs(x) > 1 ? call.nullResult() : Math.asin(x);
  }

  @Scalar(name = "acos", type = UNARY, doc = "The arc cosine.")
  static double acos(double x, Invocation call) {
    return Math.abs(x) > 1 ? call.nullResult() : Math.acos(x);
  }

  @Scalar(name = "atan", type = UNARY, doc = "The arc tangent.")
  static double atan(double x) {
    return Math.atan(x);
  }

  @Scalar(
      name = "atan2",
      type = "DOUBLE, DOUBLE -> DOUBLE",
      doc = "The angle of the point (`x`, `y`).")
  static double atan2(double y, double x) {
    return Math.atan2(y, x);
  }

  @Scalar(name = "degrees", type = UNARY, doc = "Radians as degrees.")
  static double degrees(double x) {
    return Math.toDegrees(x);
  }

  @Scalar(name = "radians", type = UNARY, doc = "Degrees as radians.")
  static double radians(double x) {
    return Math.toRadians(x);
  }

  @Scalar(name = "sec", type = UNARY, doc = "The secant.")
  static double sec(double x) {
    return 1 / Math.cos(x);
  }

  @Scalar(name = "csc", type = UNARY, doc = "The cosecant.")
  static double csc(double x, Invocation call) {
    return x == 0 ? call.nullResult() : 1 / Math.sin(x);
  }

  @Scalar(name = "sinh", type = UNARY, doc = "The hyperbolic sine.")
  static double sinh(double x, Invocation call) {
    return MathFunctions.unlessOverflowed(Math.sinh(x), x, call);
  }

  @Scalar(name = "cosh", type = UNARY, doc = "The hyperbolic cosine.")
  static double cosh(double x, Invocation call) {
    // The JIT has instructions for `exp`, but none for `cosh`.
    double power = Math.exp(Math.abs(x));
    double cosine = Double.isFinite(power) ? 0.5 * (power + 1 / power) : Math.cosh(x);
    return MathFunctions.unlessOverflowed(cosine, x, call);
  }

  @Scalar(name = "tanh", type = UNARY, doc = "The hyperbolic tangent.")
  static double tanh(double x) {
    return Math.tanh(x);
  }

  @Scalar(name = "asinh", type = UNARY, doc = "The inverse of `sinh`.")
  static double asinh(double x) {
    double size = Math.abs(x);
    if (size > HUGE) {
      return Math.copySign(Math.log(size) + Math.log(2), x);
    }
    double root = Math.sqrt(size * size + 1);
    return Math.copySign(
        size > 2 ? Math.log(size + root) : MathFunctions.log1p(size + size * size / (1 + root)), x);
  }

  @Scalar(name = "acosh", type = UNARY, doc = "The inverse of `cosh`.")
  static double acosh(double x, Invocation call) {
    if (x < 1 || x > HUGE) {
      return x < 1 ? call.nullResult() : Math.log(x) + Math.log(2);
    }
    double root = Math.sqrt((x - 1) * (x + 1));
    return x > 2 ? Math.log(x + root) : MathFunctions.log1p(x - 1 + root);
  }

  @Scalar(name = "atanh", type = UNARY, doc = "The inverse of `tanh`.")
  static double atanh(double x, Invocation call) {
    double size = Math.abs(x);
    return size >= 1
        ? call.nullResult()
        : Math.copySign(0.5 * MathFunctions.log1p(2 * size / (1 - size)), x);
  }

  @Scalar(
      name = "st_distance_sphere",
      type = "DOUBLE, DOUBLE, DOUBLE, DOUBLE -> DOUBLE",
      doc =
          "The metres between two places on the Earth, each a longitude `x` and a latitude `y` in degrees.")
  static double distanceOnEarth(double x1, double y1, double x2, double y2, Invocation call) {
    if (Math.max(Math.abs(x1), Math.abs(x2)) > 180 || Math.max(Math.abs(y1), Math.abs(y2)) > 90) {
      return call.nullResult();
    }
    double north = Math.sin(Math.toRadians(y2 - y1) / 2);
    double east = Math.sin(Math.toRadians(x2 - x1) / 2);
    double haversine =
        north * north + east * east * Math.cos(Math.toRadians(y1)) * Math.cos(Math.toRadians(y2));
    return 2 * EARTH_RADIUS * Math.asin(Math.sqrt(Math.min(haversine, 1)));
  }
}
