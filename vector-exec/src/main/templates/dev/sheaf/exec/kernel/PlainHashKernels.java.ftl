package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// The hash of integers, which [dev.sheaf.exec.vector.Hashes] is built on.
public class PlainHashKernels {
  static final long FIRST_FACTOR = 0xBF58476D1CE4E5B9L;
  static final long SECOND_FACTOR = 0x94D049BB133111EBL;
  static final long ROW_FACTOR = 0x9E3779B97F4A7C15L;

  PlainHashKernels() {}

  /// The finalizer of SplitMix64, which is a bijection.
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * FIRST_FACTOR;
    mixed = (mixed ^ (mixed >>> 27)) * SECOND_FACTOR;
    return mixed ^ (mixed >>> 31);
  }

  public static long extend(long row, long column) {
    return Long.rotateLeft(row * ROW_FACTOR, 31) + column;
  }

  /// [#extend]s each of `hashes` by the [#mix] of its value.
  public final void extendAll(long values, int width, int count, long[] hashes) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> extendBy${w.Type}s(values, 0, count, hashes);
</#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }
<#list widths as w>

  void extendBy${w.Type}s(long values, int from, int count, long[] hashes) {
    for (int i = from; i < count; i++) {
      hashes[i] = extend(hashes[i], mix(Memory.get${w.Type}(values + ${w.bytes}L * i)));
    }
  }
</#list>
}
