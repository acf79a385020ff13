package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.LONGS;
import static dev.sheaf.exec.kernel.Species.REGISTER_BYTES;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.sheaf.exec.memory.Memory;
import jdk.incubator.vector.LongVector;

/// Narrow lanes are shifted as longs and then masked, since x86 cannot shift bytes.
final class SimdPackKernels extends PlainPackKernels {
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
