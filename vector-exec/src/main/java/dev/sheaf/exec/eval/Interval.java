package dev.sheaf.exec.eval;

import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.IntegerVector;
import org.jspecify.annotations.Nullable;

/// The bounds of some integers, and the bounds of arithmetic on them.
record Interval(long min, long max) {
  /// Safely below 2^63, whatever the rounding of doubles.
  private static final double LARGEST = 9.2e18;

  static Interval of(IntegerVector vector) {
    return new Interval(vector.min(), vector.max());
  }

  int width() {
    return IntegerVector.widthFor(min, max);
  }

  IntegerVector vectorAt(long address, int rows, long @Nullable [] validity) {
    return new IntegerVector(address, width(), rows, validity, min, max);
  }

  boolean fits(TypeRange range) {
    return range.contains(min) && range.contains(max);
  }

  Interval union(Interval other) {
    return new Interval(Math.min(min, other.min), Math.max(max, other.max));
  }

  /// Null where a result may not fit 64 bits.
  @Nullable Interval plus(Interval other) {
    boolean fits = (double) min + other.min > -LARGEST && (double) max + other.max < LARGEST;
    return fits ? new Interval(min + other.min, max + other.max) : null;
  }

  @Nullable Interval minus(Interval other) {
    boolean fits = (double) min - other.max > -LARGEST && (double) max - other.min < LARGEST;
    return fits ? new Interval(min - other.max, max - other.min) : null;
  }

  @Nullable Interval times(Interval other) {
    return magnitude() * other.magnitude() < LARGEST
        ? scaled(other.min).union(scaled(other.max))
        : null;
  }

  @Nullable Interval times(long factor) {
    return factor == 1 ? this : times(new Interval(factor, factor));
  }

  double magnitude() {
    return Math.max(-(double) min, (double) max);
  }

  private Interval scaled(long factor) {
    return new Interval(Math.min(min * factor, max * factor), Math.max(min * factor, max * factor));
  }
}
