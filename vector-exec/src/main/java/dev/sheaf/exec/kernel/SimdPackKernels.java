package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.HAS_LONG_MULTIPLY;
import static dev.sheaf.exec.kernel.Species.INTS;
import static dev.sheaf.exec.kernel.Species.LONGS;
import static dev.sheaf.exec.kernel.Species.REGISTER_BYTES;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.sheaf.exec.memory.Memory;
import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShuffle;

/// Narrow lanes are shifted as longs and then masked, since x86 cannot shift bytes.
final class SimdPackKernels extends PlainPackKernels {
  private static final VectorShuffle<Integer> BACK_1 = back(1);
  private static final VectorShuffle<Integer> BACK_2 = back(2);
  private static final VectorShuffle<Integer> BACK_4 = back(4);
  private static final VectorShuffle<Integer> BACK_8 = back(8);
  private static final VectorShuffle<Integer> LAST =
      VectorShuffle.fromOp(INTS, _ -> INTS.length() - 1);
  private static final IntVector FROM_1 = lanesFrom(1);
  private static final IntVector FROM_2 = lanesFrom(2);
  private static final IntVector FROM_4 = lanesFrom(4);
  private static final IntVector FROM_8 = lanesFrom(8);

  @Override
  public void accumulate(long values, int width, int count, long start) {
    if (width == Integer.BYTES) {
      accumulateInts(values, count, (int) start);
    } else {
      super.accumulate(values, width, count, start);
    }
  }

  @Override
  public void scale(long from, int width, int count, long base, long step, long to) {
    if (width == Integer.BYTES) {
      scaleInts(from, count, (int) base, (int) step, to);
    } else if (HAS_LONG_MULTIPLY) {
      scaleLongs(from, count, base, step, to);
    } else {
      super.scale(from, width, count, base, step, to);
    }
  }

  @Override
  public void addMultiple(long from, int width, int count, long factor, long to) {
    if (width == Integer.BYTES) {
      addMultipleOfInts(from, count, (int) factor, to);
    } else if (HAS_LONG_MULTIPLY) {
      addMultipleOfLongs(from, count, factor, to);
    } else {
      super.addMultiple(from, width, count, factor, to);
    }
  }

  private static VectorShuffle<Integer> back(int lanes) {
    return VectorShuffle.fromOp(INTS, lane -> Math.max(0, lane - lanes));
  }

  private static IntVector lanesFrom(int first) {
    int[] lanes = new int[INTS.length()];
    Arrays.setAll(lanes, lane -> lane < first ? 0 : -1);
    return IntVector.fromArray(INTS, lanes, 0);
  }

  private static void accumulateInts(long values, int count, int start) {
    IntVector carry = IntVector.broadcast(INTS, start);
    for (int i = 0; i < count; i += INTS.length()) {
      IntVector sums = Memory.loadInts(INTS, values + 4L * i);
      sums = sums.add(sums.rearrange(BACK_1).and(FROM_1));
      sums = sums.add(sums.rearrange(BACK_2).and(FROM_2));
      if (INTS.length() > 4) {
        sums = sums.add(sums.rearrange(BACK_4).and(FROM_4));
      }
      if (INTS.length() > 8) {
        sums = sums.add(sums.rearrange(BACK_8).and(FROM_8));
      }
      Memory.store(values + 4L * i, sums.add(carry));
      carry = sums.rearrange(LAST).add(carry);
    }
  }

  private static void scaleInts(long from, int count, int base, int step, long to) {
    for (int i = 0; i < count; i += INTS.length()) {
      Memory.store(to + 4L * i, Memory.loadInts(INTS, from + 4L * i).mul(step).add(base));
    }
  }

  private static void scaleLongs(long from, int count, long base, long step, long to) {
    for (int i = 0; i < count; i += LONGS.length()) {
      Memory.store(to + 8L * i, Memory.loadLongs(LONGS, from + 8L * i).mul(step).add(base));
    }
  }

  private static void addMultipleOfInts(long from, int count, int factor, long to) {
    for (long at = 0; at < 4L * count; at += REGISTER_BYTES) {
      IntVector product = Memory.loadInts(INTS, from + at).mul(factor);
      Memory.store(to + at, product.add(Memory.loadInts(INTS, to + at)));
    }
  }

  private static void addMultipleOfLongs(long from, int count, long factor, long to) {
    for (long at = 0; at < 8L * count; at += REGISTER_BYTES) {
      LongVector product = Memory.loadLongs(LONGS, from + at).mul(factor);
      Memory.store(to + at, product.add(Memory.loadLongs(LONGS, to + at)));
    }
  }

  @Override
  void swapBits(long block, int shift, long mask) {
    for (int row = 0; row < Long.SIZE; row = (row + shift + 1) & ~shift) {
      long upper = block + (long) row * ROW_BYTES;
      long lower = upper + (long) shift * ROW_BYTES;
      for (int at = 0; at < ROW_BYTES; at += REGISTER_BYTES) {
        LongVector above = Memory.loadLongs(LONGS, upper + at);
        LongVector below = Memory.loadLongs(LONGS, lower + at);
        LongVector changed = above.lanewise(LSHR, shift).lanewise(XOR, below).and(mask);
        Memory.store(upper + at, above.lanewise(XOR, changed.lanewise(LSHL, shift)));
        Memory.store(lower + at, below.lanewise(XOR, changed));
      }
    }
  }

  @Override
  void unpackWithinRow(
      long from, long fromStep, long to, long toStep, int blocks, int shift, long mask) {
    for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
      for (int at = 0; at < ROW_BYTES; at += REGISTER_BYTES) {
        Memory.store(to + at, Memory.loadLongs(LONGS, from + at).lanewise(LSHR, shift).and(mask));
      }
    }
  }

  @Override
  void unpackAcrossRows(
      long from,
      long fromStep,
      long to,
      long toStep,
      int blocks,
      int shift,
      long mask,
      int carryShift,
      long carryMask) {
    for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
      for (int at = 0; at < ROW_BYTES; at += REGISTER_BYTES) {
        LongVector low = Memory.loadLongs(LONGS, from + at).lanewise(LSHR, shift).and(mask);
        LongVector high = Memory.loadLongs(LONGS, from + ROW_BYTES + at).and(carryMask);
        Memory.store(to + at, low.or(high.lanewise(LSHL, carryShift)));
      }
    }
  }
}
