package dev.sheaf.exec.kernel;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.UGE;
import static jdk.incubator.vector.VectorOperators.UMIN;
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
  /// The bitmap's words are fetched by plain loads, which a gather instruction does not beat.
  @Override
  public void member(long positions, int count, long bitmap, int span, long scratch, long[] mask) {
    int end = 64 * Bits.words(count);
    int from = memberNearby(positions, end, bitmap, span, mask);
    listWords(positions, from, end, span, scratch);
    fetchWords(bitmap, scratch + 4L * from, scratch + 4L * end);
    testWords(positions, from, end, span, scratch, mask);
  }

  /// Sorted keys, and small sets, need just one register's worth of the bitmap at a time. Returns
  /// where that ceased to be so.
  private static int memberNearby(long positions, int end, long bitmap, int span, long[] mask) {
    long lastWindow = Math.max(0, (span >>> 5) + 1 - INTS.length());
    for (int start = 0; start < end; start += 64) {
      long word = 0;
      for (int i = 0; i < 64; i += INTS.length()) {
        long at = positions + 4L * start + 4L * i;
        long window = Math.min(Memory.getInt(at) >>> 5, lastWindow);
        IntVector bits = Memory.loadInts(INTS, at).lanewise(UMIN, span);
        IntVector lanes = bits.lanewise(LSHR, 5).sub((int) window);
        if (lanes.compare(UGE, INTS.length()).anyTrue()) {
          return start;
        }
        IntVector words = lanes.selectFrom(Memory.loadInts(INTS, bitmap + 4 * window));
        word |= words.lanewise(LSHR, bits).and(1).compare(NE, 0).toLong() << i;
      }
      mask[start >>> 6] = word;
    }
    return end;
  }

  private static void listWords(long positions, int from, int end, int span, long words) {
    for (int i = from; i < end; i += INTS.length()) {
      IntVector bits = Memory.loadInts(INTS, positions + 4L * i).lanewise(UMIN, span);
      Memory.store(words + 4L * i, bits.lanewise(LSHR, 5));
    }
  }

  private static void fetchWords(long bitmap, long from, long end) {
    for (long at = from; at < end; at += 2 * Long.BYTES) {
      long first = Memory.getLong(at);
      long second = Memory.getLong(at + 8);
      Memory.putInt(at, Memory.getInt(bitmap + 4 * (first & 0xFFFFFFFFL)));
      Memory.putInt(at + 4, Memory.getInt(bitmap + 4 * (first >>> 32)));
      Memory.putInt(at + 8, Memory.getInt(bitmap + 4 * (second & 0xFFFFFFFFL)));
      Memory.putInt(at + 12, Memory.getInt(bitmap + 4 * (second >>> 32)));
    }
  }

  private static void testWords(
      long positions, int from, int end, int span, long words, long[] mask) {
    for (int start = from; start < end; start += 64) {
      long word = 0;
      for (int i = 0; i < 64; i += INTS.length()) {
        long at = 4L * start + 4L * i;
        IntVector bits = Memory.loadInts(INTS, positions + at).lanewise(UMIN, span);
        IntVector tested = Memory.loadInts(INTS, words + at).lanewise(LSHR, bits).and(1);
        word |= tested.compare(NE, 0).toLong() << i;
      }
      mask[start >>> 6] = word;
    }
  }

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
