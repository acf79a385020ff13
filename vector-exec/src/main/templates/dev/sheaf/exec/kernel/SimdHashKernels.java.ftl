package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.HAS_LONG_MULTIPLY;
import static dev.sheaf.exec.kernel.Species.LONGS;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.sheaf.exec.memory.Memory;
<#list widths as w>
import jdk.incubator.vector.${w.Type}Vector;
</#list>
import jdk.incubator.vector.VectorOperators;

/// Only AVX-512 multiplies longs, so narrower values come eight at a time.
final class SimdHashKernels extends PlainHashKernels {
<#list widths as w>

  @Override
  void extendBy${w.Type}s(long values, int from, int count, long[] hashes) {
    int whole = HAS_LONG_MULTIPLY ? LONGS.loopBound(count) : 0;
    for (int i = from; i < whole; i += LONGS.length()) {
  <#if w.bytes == 8>
      LongVector lanes = Memory.loadLongs(LONGS, values + 8L * i);
  <#else>
      LongVector lanes =
          (LongVector)
              Memory.load${w.Type}s(${w.Type}Vector.SPECIES_${64 * w.bytes}, values + ${w.bytes}L * i)
                  .convertShape(VectorOperators.${w.Type[0]}2L, LONGS, 0);
  </#if>
      lanes = lanes.lanewise(XOR, lanes.lanewise(LSHR, 30)).mul(FIRST_FACTOR);
      lanes = lanes.lanewise(XOR, lanes.lanewise(LSHR, 27)).mul(SECOND_FACTOR);
      LongVector rows = LongVector.fromArray(LONGS, hashes, i).mul(ROW_FACTOR).lanewise(ROL, 31);
      rows.add(lanes.lanewise(XOR, lanes.lanewise(LSHR, 31))).intoArray(hashes, i);
    }
    super.extendBy${w.Type}s(values, whole, count, hashes);
  }
</#list>
}
