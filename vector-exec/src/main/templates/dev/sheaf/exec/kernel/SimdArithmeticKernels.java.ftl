<#assign operations = {"add": "add", "subtract": "sub", "multiply": "mul"}>
package dev.sheaf.exec.kernel;

<#list widths as w>
import static dev.sheaf.exec.kernel.Species.${w.species};
</#list>
import static dev.sheaf.exec.kernel.Species.DOUBLES;
import static dev.sheaf.exec.kernel.Species.HAS_COMPRESS;

import dev.sheaf.exec.memory.Memory;
<#list widths as w>
import jdk.incubator.vector.${w.Type}Vector;
</#list>
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

final class SimdArithmeticKernels extends PlainArithmeticKernels {
<#list widths as w>
  <#if w.bytes != 1>
  /// Lane `i` has bit `i` set.
  private static final ${w.Type}Vector ${w.Type?upper_case}_LANE_BITS =
      ${w.Type}Vector.broadcast(${w.species}, 1)
          .lanewise(VectorOperators.LSHL, ${w.Type}Vector.zero(${w.species}).addIndex(1));

  </#if>
</#list>
  /// AVX2 has no instruction that turns longs into doubles.
  private static final boolean CONVERTS_LONGS =
      HAS_COMPRESS || System.getProperty("os.arch").equals("aarch64");

  @Override
  public void toReals(long from, int count, double divisor, long to) {
    if (!CONVERTS_LONGS) {
      super.toReals(from, count, divisor, to);
      return;
    }
    for (int i = 0; i < count; i += LONGS.length()) {
      LongVector lanes = Memory.loadLongs(LONGS, from + 8L * i);
      Memory.store(to + 8L * i, ((DoubleVector) lanes.convert(VectorOperators.L2D, 0)).div(divisor));
    }
  }
<#list operations + {"divide": "div"} as name, method>

  @Override
  public void ${name}Reals(Operand left, Operand right, int count, long to) {
    for (int i = 0; i < count; i += DOUBLES.length()) {
      long at = 8L * i;
      DoubleVector lanes = Memory.loadDoubles(DOUBLES, left.at(at));
      Memory.store(to + at, lanes.${method}(Memory.loadDoubles(DOUBLES, right.at(at))));
    }
  }
</#list>
<#list widths as w>
  <#list operations as name, method>

  @Override
  void ${name}${w.Type}s(Operand left, Operand right, int count, long to) {
    for (int i = 0; i < count; i += ${w.species}.length()) {
      long at = ${w.bytes}L * i;
      ${w.Type}Vector lanes = Memory.load${w.Type}s(${w.species}, left.at(at));
      Memory.store(to + at, lanes.${method}(Memory.load${w.Type}s(${w.species}, right.at(at))));
    }
  }
  </#list>

  @Override
  void blend${w.Type}s(long[] mask, Operand chosen, Operand others, int count, long to) {
  <#if w.bytes == 1>
    if (!HAS_COMPRESS) {
      super.blendBytes(mask, chosen, others, count, to);
      return;
    }
  </#if>
    for (int i = 0; i < count; i += ${w.species}.length()) {
      long at = ${w.bytes}L * i;
      long bits = mask[i >>> 6] >>> i;
  <#if w.bytes == 1>
      VectorMask<Byte> taken = VectorMask.fromLong(BYTES, bits);
  <#else>
      VectorMask<${w.Box}> taken =
          HAS_COMPRESS
              ? VectorMask.fromLong(${w.species}, bits)
              : ${w.Type?upper_case}_LANE_BITS.and(<#if w.bytes != 8>(${w.type}) </#if>bits).compare(VectorOperators.NE, 0);
  </#if>
      ${w.Type}Vector lanes = Memory.load${w.Type}s(${w.species}, others.at(at));
      Memory.store(to + at, lanes.blend(Memory.load${w.Type}s(${w.species}, chosen.at(at)), taken));
    }
  }
</#list>
}
