package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Tests values against constants, and writes one bit for each into a mask.
public class PlainMatchKernels {
  PlainMatchKernels() {}

  /// Marks the values from `low` to `high`, both included. The bounds must fit the width, in order.
  public final void between(long values, int width, int count, long low, long high, long[] mask) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> between${w.Type}s(values, 0, count, low, high, mask);
</#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }

  /// Marks the ints that are the index of a set bit of a bitmap. Those outside its `span` count as
  /// `span` itself. Ints are read, and `scratch` written, up to a multiple of 64.
  public void member(long positions, int count, long bitmap, int span, long scratch, long[] mask) {
    for (int start = 0; start < count; start += 64) {
      long word = 0;
      for (int i = start + 63; i >= start; i--) {
        long position = Math.min(Integer.toUnsignedLong(Memory.getInt(positions + 4L * i)), span);
        word = 2 * word + ((Memory.getLong(bitmap + 8 * (position >>> 6)) >>> position) & 1);
      }
      mask[start >>> 6] = word;
    }
  }

  /// Marks the doubles from `low` to `high`, both included, which NaN never is.
  public final void betweenReals(long values, int count, double low, double high, long[] mask) {
    betweenDoubles(values, 0, count, low, high, mask);
  }

  void betweenDoubles(long values, int from, int count, double low, double high, long[] mask) {
    for (int start = from; start < count; start += 64) {
      long word = 0;
      for (int i = start, end = Math.min(count, start + 64); i < end; i++) {
        double value = Memory.getDouble(values + 8L * i);
        word |= ((value >= low ? 1L : 0L) & (value <= high ? 1L : 0L)) << i;
      }
      mask[start >>> 6] = word;
    }
  }
<#list widths as w>

  void between${w.Type}s(long values, int from, int count, long low, long high, long[] mask) {
    for (int start = from; start < count; start += 64) {
      long word = 0;
      for (int i = start, end = Math.min(count, start + 64); i < end; i++) {
        long value = Memory.get${w.Type}(values + ${w.bytes}L * i);
  <#if w.bytes == 8>
        word |= (Long.compareUnsigned(value - low, high - low) <= 0 ? 1L : 0L) << i;
  <#else>
        word |= (~((value - low) | (high - value)) >>> 63) << i;
  </#if>
      }
      mask[start >>> 6] = word;
    }
  }
</#list>
}
