package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import org.jspecify.annotations.Nullable;

/// Each value's distance from the one before. The value before each block is kept too, so that a
/// read can start at any block.
record DeltaStream(Extent extent, long starts, IntegerStream deltas) implements IntegerStream {
  static @Nullable Plan plan(long[] values, int count, Extent extent, IntegerEncoder nested) {
    if (count < 2 || extent.bits() == Long.SIZE) {
      return null;
    }
    long[] deltas = new long[count];
    for (int i = 1; i < count; i++) {
      deltas[i] = values[i] - values[i - 1];
    }
    deltas[0] = deltas[1];
    Plan inner = nested.plan(deltas, count);
    int blocks = IntegerStream.blocks(count);
    return new Plan(
        Encoding.DELTA,
        extent,
        (long) blocks * Long.BYTES + inner.bytes(),
        out -> {
          for (int first = 0; first < count; first += BLOCK) {
            out.putLong(values[first] - deltas[first]);
          }
          inner.write(out);
        });
  }

  static DeltaStream parse(Input in, int count, Extent extent) {
    long starts = in.skip((long) IntegerStream.blocks(count) * Long.BYTES);
    return new DeltaStream(extent, starts, IntegerStream.parse(in, count));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    int skipped = from % BLOCK;
    long address = into.reserve(skipped + count, Long.BYTES);
    deltas.readLongs(from - skipped, skipped + count, address, scratch);
    long start = Memory.getLong(starts + 8L * (from / BLOCK));
    scratch.kernels.pack().accumulate(address, skipped + count, start);
    long first = address + 8L * skipped;
    Extent bounds =
        deltas.extent().min() < 0
            ? extent
            : new Extent(Memory.getLong(first), Memory.getLong(first + 8L * (count - 1)));
    return bounds.vector(first, Long.BYTES, count);
  }
}
