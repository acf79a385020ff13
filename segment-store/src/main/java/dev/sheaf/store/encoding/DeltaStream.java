package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import org.jspecify.annotations.Nullable;

/// Each value's distance from the one before. The value before each block is kept too, so that a
/// read can start at any block.
record DeltaStream(Extent extent, int blocks, long starts, IntegerStream deltas)
    implements IntegerStream {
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
    int blocks = IntegerStream.blocks(count);
    long starts = in.skip((long) blocks * Long.BYTES);
    return new DeltaStream(extent, blocks, starts, IntegerStream.parse(in, count));
  }

  /// Where the values never fall, the blocks' starts are a zone map.
  @Override
  public @Nullable Extent extentOf(int from, int count) {
    if (deltas.extent().min() < 0) {
      return null;
    }
    int end = IntegerStream.blocks(from + count);
    return new Extent(
        from < BLOCK ? extent.min() : start(from / BLOCK),
        end == blocks ? extent.max() : start(end));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    int skipped = from % BLOCK;
    int width = Math.max(Integer.BYTES, extent.width());
    long address = into.reserve(skipped + count, width);
    deltas.readTo(from - skipped, skipped + count, address, width, scratch);
    scratch.kernels.pack().accumulate(address, width, skipped + count, start(from / BLOCK));
    long first = address + (long) width * skipped;
    Extent bounds =
        deltas.extent().min() < 0
            ? extent
            : new Extent(
                Memory.getInteger(first, width, 0), Memory.getInteger(first, width, count - 1));
    return bounds.vector(first, width, count);
  }

  private long start(int block) {
    return Memory.getLong(starts + 8L * block);
  }
}
