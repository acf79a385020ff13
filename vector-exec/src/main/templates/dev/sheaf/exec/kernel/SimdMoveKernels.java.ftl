package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.HAS_NARROW_COMPRESS;
import static dev.sheaf.exec.kernel.Species.HAS_COMPRESS;
import static dev.sheaf.exec.kernel.Species.REGISTER_BYTES;
<#list widths as w>
import static dev.sheaf.exec.kernel.Species.${w.species};
</#list>

import dev.sheaf.exec.memory.Memory;
<#list widths as w>
import jdk.incubator.vector.${w.Type}Vector;
</#list>
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

final class SimdMoveKernels extends PlainMoveKernels {
  /// No species is smaller, so a conversion that would need one stays plain.
  private static final int SMALLEST_REGISTER_BYTES = 8;
<#list widths as n>
  <#list widths as w>
    <#if n.bytes < w.bytes>

  private static final VectorSpecies<${n.Box}> ${n.species}_LIKE_${w.species} =
      ${n.species}.withShape(fractionOfRegister(${w.bytes / n.bytes}));
    </#if>
  </#list>
</#list>

  private static final ByteVector LANE_NUMBERS = ByteVector.zero(BYTES).addIndex(1);

  private static VectorShape fractionOfRegister(int divisor) {
    return VectorShape.forBitSize(8 * Math.max(SMALLEST_REGISTER_BYTES, REGISTER_BYTES / divisor));
  }

  @Override
  public boolean prefersMasks() {
    return HAS_COMPRESS;
  }

  @Override
  public int positions(long[] mask, int count, int[] positions) {
    if (!HAS_NARROW_COMPRESS) {
      return super.positions(mask, count, positions);
    }
    int found = 0;
    for (int word = 0, words = Bits.words(count); word < words; word++) {
      long bits = mask[word];
      int end = found + Long.bitCount(bits);
      // A register takes the positions of the lowest sixteen bits that are left.
      do {
        ByteVector lowest = LANE_NUMBERS.compress(VectorMask.fromLong(BYTES, bits));
        ((IntVector) lowest.convertShape(VectorOperators.B2I, INTS, 0))
            .add(64 * word)
            .intoArray(positions, found);
        bits = Long.expand(-1L << INTS.length(), bits);
        found += INTS.length();
      } while (bits != 0);
      found = end;
    }
    return found;
  }

  @Override
  public void fillRuns(long values, long ends, int runs, long to, int width) {
    long at = to;
    for (int run = 0; run < runs; run++) {
      LongVector lanes =
          LongVector.broadcast(LONGS, inEveryLane(Memory.getLong(values + 8L * run), width));
      long end = to + (long) width * Memory.getInt(ends + 4L * run);
      do {
        Memory.store(at, lanes);
        at += REGISTER_BYTES;
      } while (at < end);
      at = end;
    }
  }

  @Override
  void fillWords(long word, int count, long to) {
    LongVector lanes = LongVector.broadcast(LONGS, word);
    for (int i = 0; i < count; i += LONGS.length()) {
      Memory.store(to + 8L * i, lanes);
    }
  }
<#list widths as w>

  @Override
  void compress${w.Type}s(long from, long[] mask, int count, long to) {
    if (!HAS_<#if (w.bytes < 4)>NARROW_</#if>COMPRESS) {
      super.compress${w.Type}s(from, mask, count, to);
      return;
    }
    for (int i = 0; i < count; i += ${w.species}.length()) {
      VectorMask<${w.Box}> chosen = VectorMask.fromLong(${w.species}, mask[i >>> 6] >>> i);
      Memory.store(to, Memory.load${w.Type}s(${w.species}, from + ${w.bytes}L * i).compress(chosen));
      to += ${w.bytes}L * chosen.trueCount();
    }
  }

  @Override
  void expand${w.Type}s(long from, long[] mask, int count, long filler, long to) {
    if (!HAS_<#if (w.bytes < 4)>NARROW_</#if>COMPRESS) {
      super.expand${w.Type}s(from, mask, count, filler, to);
      return;
    }
    ${w.Type}Vector others = ${w.Type}Vector.broadcast(${w.species}, <#if w.bytes != 8>(${w.type}) </#if>filler);
    for (int i = 0; i < count; i += ${w.species}.length()) {
      VectorMask<${w.Box}> chosen = VectorMask.fromLong(${w.species}, mask[i >>> 6] >>> i);
      ${w.Type}Vector spread = Memory.load${w.Type}s(${w.species}, from).expand(chosen);
      Memory.store(to + ${w.bytes}L * i, others.blend(spread, chosen));
      from += ${w.bytes}L * chosen.trueCount();
    }
  }
  <#list widths as t>
    <#assign wider = (w.bytes > t.bytes)?then(w, t)>
    <#assign source = (w.bytes < t.bytes)?then(w.species + "_LIKE_" + t.species, w.species)>
    <#assign target = (t.bytes < w.bytes)?then(t.species + "_LIKE_" + w.species, t.species)>

  @Override
  void convert${w.Type}sTo${t.Type}s(long from, int count, long addend, long to) {
    <#if w.bytes != t.bytes>
    if (${source}.length() != ${target}.length()) {
      super.convert${w.Type}sTo${t.Type}s(from, count, addend, to);
      return;
    }
    </#if>
    ${t.Type}Vector addends = ${t.Type}Vector.broadcast(${target}, <#if t.bytes != 8>(${t.type}) </#if>addend);
    for (int i = 0; i < count; i += ${wider.species}.length()) {
      ${w.Type}Vector lanes = Memory.load${w.Type}s(${source}, from + ${w.bytes}L * i);
    <#if w.bytes == t.bytes>
      Memory.store(to + ${t.bytes}L * i, addends.add(lanes));
    <#else>
      Memory.store(
          to + ${t.bytes}L * i,
          addends.add(lanes.convertShape(VectorOperators.${w.Type[0]}2${t.Type[0]}, ${target}, 0)));
    </#if>
    }
  }
  </#list>
</#list>
}
