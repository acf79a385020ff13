<#assign all = widths + [{"bytes": 8, "type": "double", "Type": "Double", "species": "DOUBLES"}]>
package dev.sheaf.exec.kernel;

<#list all as w>
import static dev.sheaf.exec.kernel.Species.${w.species};
</#list>

import dev.sheaf.exec.memory.Memory;
<#list all as w>
import jdk.incubator.vector.${w.Type}Vector;
</#list>

final class SimdCompareKernels extends PlainCompareKernels {
<#list {"less": "lt", "equal": "eq"} as name, method>
  <#list all as w>

  @Override
  void ${name}${w.Type}s(long left, long right, int from, int count, long[] mask) {
    int whole = count & ~63;
    for (int start = from; start < whole; start += 64) {
      long word = 0;
      for (int i = 0; i < 64; i += ${w.species}.length()) {
        long at = ${w.bytes}L * (start + i);
        ${w.Type}Vector first = Memory.load${w.Type}s(${w.species}, left + at);
        ${w.Type}Vector second = Memory.load${w.Type}s(${w.species}, right + at);
    <#if w.type != "double">
        word |= first.${method}(second).toLong() << i;
    <#elseif name == "less">
        // To the CPU, only NaN differs from itself.
        word |= first.lt(second).or(first.eq(first).andNot(second.eq(second))).toLong() << i;
    <#else>
        word |= first.eq(second).or(first.eq(first).or(second.eq(second)).not()).toLong() << i;
    </#if>
      }
      mask[start >>> 6] = word;
    }
    super.${name}${w.Type}s(left, right, whole, count, mask);
  }
  </#list>
</#list>
}
