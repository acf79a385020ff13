package dev.sheaf.exec.function;

import com.google.common.math.LongMath;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.value.Int128;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/// Outside its domain, a function gives NULL.
final class MathFunctions {
  private static final String UNARY = "DOUBLE -> DOUBLE";
  private static final String TEST = "DOUBLE -> BOOLEAN";
  private static final String BINARY = "DOUBLE, DOUBLE -> DOUBLE";

  private static final double LN_2 = Math.log(2);
  private static final long[] FACTORIALS =
      IntStream.rangeClosed(0, 20).mapToLong(LongMath::factorial).toArray();

  private MathFunctions() {}

  @Scalar(
      name = "abs",
      type = {"BIGINT -> BIGINT", "DECIMAL -> DECIMAL"},
      doc = "The absolute value.")
  static long abs(long x) {
    return Math.absExact(x);
  }

  @Scalar(
      name = "abs",
      type = {"LARGEINT -> LARGEINT", "DECIMAL -> DECIMAL"})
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
    return Long.signum(Double.doubleToLongBits(x + 0.0));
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
      name = {"pow", "power", "dpow", "fpow"},
      type = BINARY,
      doc = "`x` to the power of `y`.")
  static double pow(double x, double y, Invocation call) {
    double power = Math.pow(x, y);
    if (Double.isFinite(power) || !Double.isFinite(x) || !Double.isFinite(y)) {
      return power;
    }
    return Double.isNaN(power) || x == 0 ? call.nullResult() : call.fail();
  }

  @Scalar(
      name = {"sqrt", "dsqrt"},
      type = UNARY,
      doc = "The square root.")
  static double sqrt(double x, Invocation call) {
    return x < 0 ? call.nullResult() : Math.sqrt(x);
  }

  @Scalar(name = "cbrt", type = UNARY, doc = "The cube root.")
  static double cbrt(double x) {
    return Math.cbrt(x);
  }

  @Scalar(
      name = {"exp", "dexp"},
      type = UNARY,
      doc = "e to the power of `x`.")
  static double exp(double x, Invocation call) {
    return unlessOverflowed(Math.exp(x), x, call);
  }

  @Scalar(
      name = {"ln", "dlog1"},
      type = UNARY,
      doc = "The natural logarithm.")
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
    boolean isPowerOfTwo = Double.doubleToRawLongBits(x) << 12 == 0 && x > 0 && Double.isFinite(x);
    return isPowerOfTwo ? Math.getExponent(x) : ln(x, call) / LN_2;
  }

  @Scalar(
      name = {"log10", "dlog10"},
      type = UNARY,
      doc = "The logarithm to base 10.")
  static double log10(double x, Invocation call) {
    return x <= 0 ? call.nullResult() : Math.log10(x);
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
      doc = "A random number, at least 0 and less than 1; or a whole one from `a` to `b`.")
  static double rand() {
    return ThreadLocalRandom.current().nextDouble();
  }

  @Scalar(name = "rand", type = "BIGINT, BIGINT -> BIGINT", volatility = Volatility.VOLATILE)
  static long rand(long a, long b) {
    long least = Math.min(a, b);
    long most = Math.max(a, b);
    ThreadLocalRandom random = ThreadLocalRandom.current();
    if (most < Long.MAX_VALUE) {
      return random.nextLong(least, most + 1);
    }
    return least > Long.MIN_VALUE ? random.nextLong(least - 1, most) + 1 : random.nextLong();
  }

  @Scalar(name = "square", type = UNARY, doc = "`x * x`.")
  static double square(double x, Invocation call) {
    return unlessOverflowed(x * x, x, call);
  }

  @Scalar(name = "log1p", type = UNARY, doc = "`ln(1 + x)`, without the loss of digits near 0.")
  static double log1p(double x, Invocation call) {
    return x <= -1 ? call.nullResult() : log1p(x);
  }

  /// The quotient undoes the rounding of the sum. Unlike `Math.log1p`, `Math.log` is an intrinsic.
  static double log1p(double x) {
    double sum = 1 + x;
    return sum == 1 || sum == Double.POSITIVE_INFINITY ? x : Math.log(sum) * (x / (sum - 1));
  }

  @Scalar(name = "gcd", type = "BIGINT, BIGINT -> BIGINT", doc = "The greatest common divisor.")
  static long gcd(long x, long y) {
    // One division makes the numbers alike in size, and leaves at most one that cannot be negated.
    long rest = y == 0 ? x : x % y;
    return rest == 0 ? Math.absExact(y) : LongMath.gcd(Math.absExact(rest), Math.abs(y % rest));
  }

  @Scalar(name = "lcm", type = "BIGINT, BIGINT -> BIGINT", doc = "The least common multiple.")
  static long lcm(long x, long y) {
    return x == 0 || y == 0 ? 0 : Math.absExact(Math.multiplyExact(x / gcd(x, y), y));
  }

  @Scalar(
      name = "factorial",
      type = "BIGINT -> BIGINT",
      doc = "The product of the numbers from 1 to `n`, which is at most 20.")
  static long factorial(long n, Invocation call) {
    return n < 0 ? call.nullResult() : n < FACTORIALS.length ? FACTORIALS[(int) n] : call.fail();
  }

  @Scalar(
      name = {"isnan", "is_nan"},
      type = TEST,
      doc = "Whether `x` is NaN.")
  static boolean isNan(double x) {
    return Double.isNaN(x);
  }

  @Scalar(
      name = {"isinf", "is_infinite"},
      type = TEST,
      doc = "Whether `x` is an infinity.")
  static boolean isInfinite(double x) {
    return Double.isInfinite(x);
  }

  @Scalar(
      name = {"isfinite", "is_finite"},
      type = TEST,
      doc = "Whether `x` is neither NaN nor an infinity.")
  static boolean isFinite(double x) {
    return Double.isFinite(x);
  }

  @Scalar(
      name = "width_bucket",
      type = "DOUBLE, DOUBLE, DOUBLE, BIGINT -> BIGINT",
      doc =
          "Which of so many equal `buckets` from `start` up to `end` holds `x`, from 1. It is 0 before them, and one more than `buckets` after.")
  static long widthBucket(double x, double start, double end, long buckets) {
    if (buckets < 1 || start == end || !Double.isFinite(end - start)) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "Cannot make %d buckets from %s to %s".formatted(buckets, start, end));
    }
    // NaN is above every number.
    if (start < end ? x < start : !(x <= start)) {
      return 0;
    }
    if (start < end ? !(x < end) : x <= end) {
      return Math.incrementExact(buckets);
    }
    return Math.min((long) ((x - start) * (double) buckets / (end - start)), buckets - 1) + 1;
  }

  /// The result of a function of `x`, which is an error if only the result is infinite.
  static double unlessOverflowed(double result, double x, Invocation call) {
    return Double.isInfinite(result) && Double.isFinite(x) ? call.fail() : result;
  }
}
