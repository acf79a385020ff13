package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;

/// Integers of which some need more than 64 bits.
record WideValues(IntegerStream lows, IntegerStream highs) implements PageValues {
  @Override
  public FlatVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    long address = into.reserve(count, WideVector.WIDTH);
    interleave(lows.read(from, count, scratch.buffer, scratch.deeper()), address);
    interleave(highs.read(from, count, scratch.buffer, scratch.deeper()), address + Long.BYTES);
    return new WideVector(address, count, null);
  }

  private static void interleave(IntegerVector halves, long to) {
    for (int row = 0; row < halves.length(); row++) {
      Memory.putLong(to + (long) WideVector.WIDTH * row, halves.getLong(row));
    }
  }
}
