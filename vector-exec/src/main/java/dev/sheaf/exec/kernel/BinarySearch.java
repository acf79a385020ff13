package dev.sheaf.exec.kernel;

import java.util.function.IntPredicate;

/// Binary search over anything that has an index.
public final class BinarySearch {
  private BinarySearch() {}

  /// The first index from `from` up to `to` that passes `test`, or `to`. Every index after one that
  /// passes must pass.
  public static int first(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
