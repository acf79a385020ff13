package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.vector.IntegerVector;

/// The integers that one key of a [Packing] can take. NULL, if allowed, is the one after `max`.
///
/// @param apart whether the values are too many to pack, and have a word of their own. The
///   dimension then only tells NULL from the rest
record Dimension(long min, long max, boolean nullable, boolean apart) {
  /// A range this small is not padded at first, since small keys tend to be complete.
  private static final long SMALL = 64;

  Dimension(long min, long max, boolean nullable) {
    this(min, max, nullable, false);
  }

  static Dimension apart(boolean nullable) {
    return new Dimension(0, 0, nullable, true);
  }

  static Dimension of(IntegerVector key) {
    long spare = key.max() - key.min() > SMALL ? (key.max() - key.min()) / 32 : 0;
    return new Dimension(key.min(), key.max(), key.mayHaveNulls()).padded(spare, spare);
  }

  /// As a double, since it may be 2^64.
  double extent() {
    long distance = max - min;
    return (distance < 0 ? 0x1p64 + (double) distance : (double) distance) + (nullable ? 2 : 1);
  }

  long size() {
    return max - min + (nullable ? 2 : 1);
  }

  boolean covers(IntegerVector key) {
    return (apart || (key.min() >= min && key.max() <= max)) && (nullable || !key.mayHaveNulls());
  }

  /// Grows by half again in the direction that it had to, so that it seldom has to.
  Dimension covering(IntegerVector key) {
    if (apart) {
      return apart(nullable || key.mayHaveNulls());
    }
    long low = Math.min(min, key.min());
    long high = Math.max(max, key.max());
    long spare = (high - low) >>> 1;
    return new Dimension(low, high, nullable || key.mayHaveNulls())
        .padded(low < min ? spare : 0, high > max ? spare : 0);
  }

  /// A nullable dimension that is up to `factor` times as large.
  Dimension stretched(double factor) {
    long spare = (long) (extent() * (factor - 1) / 2);
    return apart ? this : new Dimension(min, max, true).padded(spare, spare);
  }

  private Dimension padded(long below, long above) {
    return new Dimension(
        Math.max(min, Long.MIN_VALUE + below) - below,
        Math.min(max, Long.MAX_VALUE - above) + above,
        nullable);
  }
}
