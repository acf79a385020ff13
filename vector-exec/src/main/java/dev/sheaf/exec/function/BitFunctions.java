package dev.sheaf.exec.function;

final class BitFunctions {
  private static final String BINARY = "BIGINT, BIGINT -> BIGINT";

  private BitFunctions() {}

  @Scalar(name = "bitand", type = BINARY, doc = "`x & y`.")
  static long and(long x, long y) {
    return x & y;
  }

  @Scalar(name = "bitor", type = BINARY, doc = "`x | y`.")
  static long or(long x, long y) {
    return x | y;
  }

  @Scalar(name = "bitxor", type = BINARY, doc = "`x ^ y`.")
  static long xor(long x, long y) {
    return x ^ y;
  }

  @Scalar(name = "bitnot", type = "BIGINT -> BIGINT", doc = "`~x`.")
  static long not(long x) {
    return ~x;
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
