<#assign tests = {"less": "<", "equal": "=="}>
package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Reals;

/// Compares two runs of values row by row, and writes one bit for each into a mask. Doubles have
/// the order of [Reals].
public class PlainCompareKernels {
  PlainCompareKernels() {}
<#list tests as name, symbol>

  public final void ${name}(long left, long right, int width, int count, long[] mask) {
    switch (width) {
  <#list widths as w>
      case ${w.bytes} -> ${name}${w.Type}s(left, right, 0, count, mask);
  </#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }

  public final void ${name}Reals(long left, long right, int count, long[] mask) {
    ${name}Doubles(left, right, 0, count, mask);
  }
  <#list widths + [{"bytes": 8, "type": "double", "Type": "Double"}] as w>

  void ${name}${w.Type}s(long left, long right, int from, int count, long[] mask) {
    for (int start = from; start < count; start += 64) {
      long word = 0;
      for (int i = start, end = Math.min(count, start + 64); i < end; i++) {
        ${w.type} first = Memory.get${w.Type}(left + ${w.bytes}L * i);
        ${w.type} second = Memory.get${w.Type}(right + ${w.bytes}L * i);
    <#if w.type == "double">
        word |= (Reals.toOrdered(first) ${symbol} Reals.toOrdered(second) ? 1L : 0L) << i;
    <#else>
        word |= (first ${symbol} second ? 1L : 0L) << i;
    </#if>
      }
      mask[start >>> 6] = word;
    }
  }
  </#list>
</#list>
}
