package dev.sheaf.exec.type;

/// The order of doubles in SQL: NaN equals itself and is above every number, and -0.0 equals 0.0.
public final class Reals {
  private Reals() {}

  /// A long whose signed order, and equality, are those of the value.
  public static long toOrdered(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  public static double fromOrdered(long ordered) {
    return Double.longBitsToDouble(ordered ^ ((ordered >> 63) >>> 1));
  }

  public static int compare(double left, double right) {
    return Long.compare(toOrdered(left), toOrdered(right));
  }
}
