package dev.sheaf.exec.function;

import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.value.Int128;
import java.util.concurrent.ThreadLocalRandom;

/// Outside its domain, a function gives NULL.
final class MathFunctions {
  private static final String UNARY = "DOUBLE -> DOUBLE";
  private static final String BINARY = "DOUBLE, DOUBLE -> DOUBLE";

  private MathFunctions() {}

  @Scalar(name = "abs", type = "BIGINT -> BIGINT", doc = "The absolute value.")
  static long abs(long x) {
    return Math.absExact(x);
  }

  @Scalar(name = "abs", type = "DECIMAL -> DECIMAL")
  static Int128 abs(Int128 x) {
    return x.abs();
  }

  @Scalar(name = "abs", type = UNARY)
  static double abs(double x) {
    return Math.abs(x);
  }

  @Scalar(
      name = "sign",
      type = "DOUBLE -> TINYINT",
      range = {-1, 1},
      doc = "-1, 0 or 1.")
  static long sign(double x) {
    return Reals.compare(x, 0);
  }

  @Scalar(
      name = "pmod",
      type = "BIGINT, BIGINT -> BIGINT",
      doc = "The remainder that has the sign of `y`.")
  static long pmod(long x, long y, Invocation call) {
    return y == 0 ? call.nullResult() : Math.floorMod(x, y);
  }

  @Scalar(name = "pmod", type = BINARY)
  static double pmod(double x, double y, Invocation call) {
    double rest = x % y;
    return y == 0 ? call.nullResult() : rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
  }

  @Scalar(
      name = {"pow", "power"},
      type = BINARY,
      doc = "`x` to the power of `y`.")
  static double pow(double x, double y, Invocation call) {
    double power = Math.pow(x, y);
    if (Double.isFinite(power) || !Double.isFinite(x) || !Double.isFinite(y)) {
      return power;
    }
    return Double.isNaN(power) || x == 0 ? call.nullResult() : call.fail();
  }

  @Scalar(name = "sqrt", type = UNARY, doc = "The square root.")
  static double sqrt(double x, Invocation call) {
    return x < 0 ? call.nullResult() : Math.sqrt(x);
  }

  @Scalar(name = "cbrt", type = UNARY, doc = "The cube root.")
  static double cbrt(double x) {
    return Math.cbrt(x);
  }

  @Scalar(name = "exp", type = UNARY, doc = "e to the power of `x`.")
  static double exp(double x, Invocation call) {
    double power = Math.exp(x);
    return Double.isInfinite(power) && Double.isFinite(x) ? call.fail() : power;
  }

  @Scalar(name = "ln", type = UNARY, doc = "The natural logarithm.")
  static double ln(double x, Invocation call) {
    return x <= 0 ? call.nullResult() : Math.log(x);
  }

  @Scalar(name = "log", type = UNARY)
  static double log(double x, Invocation call) {
    return ln(x, call);
  }

  @Scalar(name = "log", type = BINARY, doc = "The logarithm to a base, which is e unless given.")
  static double log(double base, double x, Invocation call) {
    return base <= 0 || base == 1 ? call.nullResult() : log10(x, call) / Math.log10(base);
  }

  @Scalar(name = "log2", type = UNARY, doc = "The logarithm to base 2.")
  static double log2(double x, Invocation call) {
    // Splitting off the exponent keeps powers of two exact.
    int exponent = x > 0.5 && x < 2 ? 0 : Math.getExponent(x);
    return exponent + ln(Math.scalb(x, -exponent), call) / Math.log(2);
  }

  @Scalar(name = "log10", type = UNARY, doc = "The logarithm to base 10.")
  static double log10(double x, Invocation call) {
    return x <= 0 ? call.nullResult() : Math.log10(x);
  }

  @Scalar(name = "sin", type = UNARY, doc = "The sine of an angle in radians.")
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

  @Scalar(name = "atan2", type = BINARY, doc = "The angle of the point (`x`, `y`).")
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

  @Scalar(name = "pi", type = "-> DOUBLE", doc = "The number π.")
  static double pi() {
    return Math.PI;
  }

  @Scalar(name = "e", type = "-> DOUBLE", doc = "Euler's number.")
  static double e() {
    return Math.E;
  }

  @Scalar(
      name = {"rand", "random"},
      type = "-> DOUBLE",
      volatility = Volatility.VOLATILE,
      doc = "A random number, at least 0 and less than 1.")
  static double rand() {
    return ThreadLocalRandom.current().nextDouble();
  }
}
