package dev.sheaf.perf.weblog;

import dev.sheaf.exec.vector.Hashes;

/// Random choices as functions of 64 random bits, so that a user or a page is the same wherever it
/// appears, and nothing about it need be stored.
final class Draws {
  private Draws() {}

  /// New bits, independent for each `salt`.
  static long derive(long bits, long salt) {
    return Hashes.ofLong(bits + (salt + 1) * 0x9e3779b97f4a7c15L);
  }

  /// New bits for a named purpose.
  static long derive(long bits, String purpose) {
    return derive(bits, purpose.hashCode());
  }

  /// From 0 to just below 1.
  static double uniform(long bits) {
    return (double) (bits >>> 11) * 0x1p-53;
  }

  /// True for `share` of all bits. It reads the low ones, which the other draws all but ignore.
  static boolean chance(long bits, double share) {
    return (bits & 0xFFFFF) < share * 0x100000;
  }

  static int below(long bits, int bound) {
    return (int) (uniform(bits) * bound);
  }

  /// A rank below `size`, from Zipf's law with the exponent `1 - 1 / steepness`. While that is
  /// under 1, the share of distinct ranks depends only on the number of draws per rank.
  static long rank(long bits, long size, int steepness) {
    double uniform = uniform(bits);
    double rank = (double) size;
    for (int i = 0; i < steepness; i++) {
      rank *= uniform;
    }
    return (long) rank;
  }

  /// An index into a short list whose first entries are the common ones.
  static int favourite(long bits, int size) {
    return (int) rank(bits, size, 3);
  }

  /// A quantity with this median, and a tail that reaches a hundred times as far.
  static long longTailed(long bits, int median) {
    double uniform = uniform(bits);
    return (long) (median * 1.02 * uniform / (1.01 - uniform));
  }
}
