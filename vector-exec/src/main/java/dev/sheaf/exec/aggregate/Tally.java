package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;

/// How many rows of a batch each of a few groups has. With so few, updates of one state would each
/// wait for the last; it is quicker to total the batch in registers, one SIMD pass for four groups.
///
/// @param groups every group that the batch may have
record Tally(int[] groups, long[] rows) {
  static Tally of(int[] candidates, Groups groups, Kernels kernels) {
    long[] rows = new long[candidates.length];
    kernels.group().count(groups.address(), groups.count(), candidates, rows);
    return new Tally(candidates, rows);
  }
}
