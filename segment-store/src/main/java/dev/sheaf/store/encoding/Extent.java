package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;

/// The smallest and largest of some integers.
record Extent(long min, long max) {
  static Extent of(long[] values, int count) {
    long min = values[0];
    long max = values[0];
    for (int i = 1; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    return new Extent(min, max);
  }

  /// The bytes of a signed integer that holds every value.
  int width() {
    return IntegerVector.widthFor(min, max);
  }

  /// The bits that the distance from [#min] needs.
  int bits() {
    return Long.SIZE - Long.numberOfLeadingZeros(max - min);
  }

  IntegerVector vector(long address, int width, int count) {
    return new IntegerVector(address, width, count, null, min, max);
  }

  /// The vector of values that are held as their distance from `base`.
  IntegerVector offsets(long address, int width, int count, long base) {
    return new IntegerVector(address, width, count, null, min - base, max - base);
  }

  /// Adds `base` back.
  IntegerVector rebase(IntegerVector offsets, long base, VectorBuffer into, Kernels kernels) {
    int count = offsets.length();
    long address = into.reserve(count, width());
    kernels.move().convert(offsets.address(), offsets.width(), count, base, address, width());
    return vector(address, width(), count);
  }
}
