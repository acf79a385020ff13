package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Totals by group, where there are very few groups. Groups and values are ints unless a method
/// says otherwise, and the total for `wanted[i]` is added to `totals[i]`.
public class PlainGroupKernels {
  PlainGroupKernels() {}

  /// Up to how many groups these kernels beat updating a state for each row.
  public int maxGroups() {
    return 0;
  }

  public void count(long groups, int count, int[] wanted, long[] totals) {
    for (int i = 0; i < wanted.length; i++) {
      for (int row = 0; row < count; row++) {
        totals[i] += Memory.getInt(groups + 4L * row) == wanted[i] ? 1 : 0;
      }
    }
  }

  /// Groups and values are longs, and the sum of the values' magnitudes must fit one.
  public void sumLongs(long groups, long values, int count, int[] wanted, long[] totals) {
    for (int i = 0; i < wanted.length; i++) {
      for (long at = 0; at < 8L * count; at += Long.BYTES) {
        totals[i] += Memory.getLong(groups + at) == wanted[i] ? Memory.getLong(values + at) : 0;
      }
    }
  }

  /// The sum of the values' magnitudes must fit an int.
  public void sum(long groups, long values, int count, int[] wanted, long[] totals) {
    for (int i = 0; i < wanted.length; i++) {
      for (long at = 0; at < 4L * count; at += Integer.BYTES) {
        totals[i] += Memory.getInt(groups + at) == wanted[i] ? Memory.getInt(values + at) : 0;
      }
    }
  }
}
