package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.DOUBLES;
<#list widths as w>
import static dev.sheaf.exec.kernel.Species.${w.species};
</#list>
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LE;

import dev.sheaf.exec.memory.Memory;
import jdk.incubator.vector.DoubleVector;
<#list widths as w>
import jdk.incubator.vector.${w.Type}Vector;
</#list>

final class SimdMatchKernels extends PlainMatchKernels {
  @Override
  void betweenDoubles(long values, int from, int count, double low, double high, long[] mask) {
    int whole = count & ~63;
    for (int start = from; start < whole; start += 64) {
      long word = 0;
      for (int i = 0; i < 64; i += DOUBLES.length()) {
        DoubleVector lanes = Memory.loadDoubles(DOUBLES, values + 8L * start + 8L * i);
        word |= lanes.compare(GE, low).and(lanes.compare(LE, high)).toLong() << i;
      }
      mask[start >>> 6] = word;
    }
    super.betweenDoubles(values, whole, count, low, high, mask);
  }
<#list widths as w>
<#assign cast = (w.bytes == 8)?then("", "(" + w.type + ") ")>

  @Override
  void between${w.Type}s(long values, int from, int count, long low, long high, long[] mask) {
    // Moving `low` to the smallest value turns two comparisons into one.
    ${w.Type}Vector shift = ${w.Type}Vector.broadcast(${w.species}, ${cast}(${w.Box}.MIN_VALUE - low));
    ${w.Type}Vector limit = shift.add(${cast}high);
    int whole = count & ~63;
    for (int start = from; start < whole; start += 64) {
      long address = values + ${w.bytes}L * start;
      long word = 0;
      for (int i = 0; i < 64; i += ${w.species}.length()) {
        ${w.Type}Vector lanes = Memory.load${w.Type}s(${w.species}, address + ${w.bytes}L * i);
        word |= lanes.add(shift).compare(LE, limit).toLong() << i;
      }
      mask[start >>> 6] = word;
    }
    super.between${w.Type}s(values, whole, count, low, high, mask);
  }
</#list>
}
