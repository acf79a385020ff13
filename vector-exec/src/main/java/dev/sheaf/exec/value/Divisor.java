package dev.sheaf.exec.value;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;

/// Divides by multiplying, as the JIT does only for a literal. After Granlund and Montgomery.
public record Divisor(long value, long multiplier, int shift) {
  public static Divisor of(long value) {
    checkArgument(value > 0);
    int bits = Math.max(1, Long.SIZE - Long.numberOfLeadingZeros(value - 1));
    BigInteger reciprocal = BigInteger.ONE.shiftLeft(63 + bits).divide(BigInteger.valueOf(value));
    return new Divisor(value, reciprocal.longValue() + 1, bits - 1);
  }

  /// The same as `x / value`.
  public long divide(long x) {
    return ((Math.multiplyHigh(multiplier, x) + x) >> shift) - (x >> 63);
  }
}
