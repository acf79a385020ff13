package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.DOUBLES;
<#list widths as w>
import static dev.sheaf.exec.kernel.Species.${w.species};
</#list>
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;

import dev.sheaf.exec.memory.Memory;
import jdk.incubator.vector.DoubleVector;
<#list widths as w>
import jdk.incubator.vector.${w.Type}Vector;
</#list>

/// A running result is only ever an argument. As a receiver its class would have to come from the
/// profile, and without one the JIT boxes it.
final class SimdReduceKernels extends PlainReduceKernels {
  /// This many bytes or shorts cannot overflow an int.
  private static final int NARROW_VALUES_PER_SUM = 1 << 15;

  @Override
  public double sumReals(long values, int count) {
    DoubleVector sums = DoubleVector.zero(DOUBLES);
    int whole = DOUBLES.loopBound(count);
    for (int i = 0; i < whole; i += DOUBLES.length()) {
      sums = Memory.loadDoubles(DOUBLES, values + 8L * i).add(sums);
    }
    return DoubleVector.zero(DOUBLES).add(sums).reduceLanes(ADD)
        + super.sumReals(values + 8L * whole, count - whole);
  }
<#list widths as w>
  <#assign lane = widths[(w.bytes < 4)?then(2, 3)]>

  @Override
  long sum${w.Type}s(long values, int count) {
  <#if w.bytes < 4>
    if (count > NARROW_VALUES_PER_SUM) {
      int half = count / 2;
      return sum${w.Type}s(values, half) + sum${w.Type}s(values + ${w.bytes}L * half, count - half);
    }
  </#if>
    ${lane.Type}Vector sums = ${lane.Type}Vector.zero(${lane.species});
    int whole = ${w.species}.loopBound(count);
    for (int i = 0; i < whole; i += ${w.species}.length()) {
      ${lane.Type}Vector lanes = Memory.load${lane.Type}s(${lane.species}, values + ${w.bytes}L * i);
  <#if w.bytes == 8>
      sums = lanes.add(sums);
  <#else>
      // Shifts widen the values within their lanes, which spares a shuffle.
      ${lane.Type}Vector widened = lanes.lanewise(ASHR, ${8 * (lane.bytes - w.bytes)});
    <#list 1..<(lane.bytes / w.bytes) as part>
      widened = widened.add(lanes.lanewise(LSHL, ${8 * w.bytes * part}).lanewise(ASHR, ${8 * (lane.bytes - w.bytes)}));
    </#list>
      sums = widened.add(sums);
  </#if>
    }
    return ${lane.Type}Vector.zero(${lane.species}).add(sums).reduceLanes(ADD)
        + super.sum${w.Type}s(values + ${w.bytes}L * whole, count - whole);
  }
  <#list {"min": "MAX_VALUE", "max": "MIN_VALUE"} as fold, identity>

  @Override
  long ${fold}${w.Type}s(long values, int count) {
    if (count < ${w.species}.length()) {
      return super.${fold}${w.Type}s(values, count);
    }
    // The last register may overlap the one before, which does no harm.
    int last = count - ${w.species}.length();
    <#if w.bytes < 4>
    // The JIT boxes a running result of narrow lanes, so each value goes to the top of an int.
    IntVector best = IntVector.broadcast(INTS, Integer.${identity});
    for (int i = 0; i < count; i += ${w.species}.length()) {
      IntVector lanes = Memory.loadInts(INTS, values + ${w.bytes}L * Math.min(i, last));
      best = lanes<#list 1..<(4 / w.bytes) as part>.${fold}(lanes.lanewise(LSHL, ${8 * w.bytes * part}))</#list>.${fold}(best);
    }
    return IntVector.zero(INTS).add(best).reduceLanes(${fold?upper_case}) >> ${32 - 8 * w.bytes};
    <#else>
    ${w.Type}Vector best = Memory.load${w.Type}s(${w.species}, values + ${w.bytes}L * last);
    for (int i = 0; i < last; i += ${w.species}.length()) {
      best = Memory.load${w.Type}s(${w.species}, values + ${w.bytes}L * i).${fold}(best);
    }
    return ${w.Type}Vector.zero(${w.species}).add(best).reduceLanes(${fold?upper_case});
    </#if>
  }
  </#list>
</#list>
}
