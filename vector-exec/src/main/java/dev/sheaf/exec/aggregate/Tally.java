package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import java.util.Arrays;

/// How many rows of a batch each of a few groups has. With so few, updates of one state would each
/// wait for the last; it is quicker to total the batch in registers, one SIMD pass for four groups.
///
/// @param groups those that the batch has
record Tally(int[] groups, long[] rows) {
  static Tally of(int[] candidates, Groups groups, Kernels kernels) {
    long[] rows = new long[candidates.length];
    kernels.group().count(groups.address(), groups.count(), candidates, rows);
    int[] present = candidates.clone();
    int count = 0;
    for (int i = 0; i < candidates.length; i++) {
      if (rows[i] > 0) {
        present[count] = candidates[i];
        rows[count++] = rows[i];
      }
    }
    return new Tally(Arrays.copyOf(present, count), Arrays.copyOf(rows, count));
  }
}
