package dev.sheaf.exec.function;

import dev.sheaf.exec.value.Int128;

final class BitFunctions {
  private static final String BINARY = "BIGINT, BIGINT -> BIGINT";
  private static final String WIDE = "LARGEINT, LARGEINT -> LARGEINT";

  private BitFunctions() {}

  @Scalar(name = "bitand", type = BINARY, doc = "`x & y`.")
  static long and(long x, long y) {
    return x & y;
  }

  @Scalar(name = "bitand", type = WIDE)
  static Int128 and(Int128 x, Int128 y) {
    return x.set(x.high() & y.high(), x.low() & y.low());
  }

  @Scalar(name = "bitor", type = BINARY, doc = "`x | y`.")
  static long or(long x, long y) {
    return x | y;
  }

  @Scalar(name = "bitor", type = WIDE)
  static Int128 or(Int128 x, Int128 y) {
    return x.set(x.high() | y.high(), x.low() | y.low());
  }

  @Scalar(name = "bitxor", type = BINARY, doc = "`x ^ y`.")
  static long xor(long x, long y) {
    return x ^ y;
  }

  @Scalar(name = "bitxor", type = WIDE)
  static Int128 xor(Int128 x, Int128 y) {
    return x.set(x.high() ^ y.high(), x.low() ^ y.low());
  }

  @Scalar(name = "bitnot", type = "BIGINT -> BIGINT", doc = "`~x`.")
  static long not(long x) {
    return ~x;
  }

  @Scalar(name = "bitnot", type = "LARGEINT -> LARGEINT")
  static Int128 not(Int128 x) {
    return x.set(~x.high(), ~x.low());
  }

  @Scalar(
      name = {"bit_test", "bit_test_all"},
      type = "BIGINT, BIGINT... -> BOOLEAN",
      doc = "Whether the bits at these places, counted from 0 for the lowest, are all set.")
  static boolean test(long x, Invocation call) {
    long all = 1;
    for (int i = 1; i < call.argumentCount(); i++) {
      all &= shiftRightLogical(x, call.integer(i));
    }
    return all != 0;
  }

  @Scalar(name = "bit_count", type = "BIGINT -> TINYINT", doc = "How many of the 64 bits are set.")
  static long count(long x) {
    return Long.bitCount(x);
  }

  @Scalar(name = "bit_shift_left", type = BINARY, doc = "Shifts left. Bits that leave are lost.")
  static long shiftLeft(long x, long bits) {
    return bits >>> 6 == 0 ? x << bits : 0;
  }

  @Scalar(
      name = "bit_shift_right",
      type = BINARY,
      risesWith = 0,
      doc = "Shifts right, keeping the sign.")
  static long shiftRight(long x, long bits) {
    return x >> (bits >>> 6 == 0 ? bits : 63);
  }

  @Scalar(
      name = "bit_shift_right_logical",
      type = BINARY,
      doc = "Shifts right, filling with zeros.")
  static long shiftRightLogical(long x, long bits) {
    return bits >>> 6 == 0 ? x >>> bits : 0;
  }
}
