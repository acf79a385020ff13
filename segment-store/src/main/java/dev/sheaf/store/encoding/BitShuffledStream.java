package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.PlainPackKernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Input;
import org.jspecify.annotations.Nullable;

/// Longs with their bits regrouped by position. That saves nothing by itself, but a bit that seldom
/// changes, as in the exponents of measurements, becomes a run for the compressor.
record BitShuffledStream(Extent extent, long data) implements IntegerStream {
  private static final int BLOCK_BYTES = BLOCK * Long.BYTES;

  /// The plan's size is what it is expected to compress to.
  static @Nullable Plan plan(long[] values, int count, Extent extent, Workspace workspace) {
    if (count < BLOCK || extent.bits() <= Integer.SIZE) {
      return null;
    }
    // A bit position counts as a run if it is the same in all of a sample.
    long varying = 0;
    for (int i = 0; i < count; i += (count / Long.SIZE) | 1) {
      varying |= values[i] ^ values[0];
    }
    int blocks = IntegerStream.blocks(count);
    return new Plan(
        Encoding.BIT_SHUFFLED,
        extent,
        (long) blocks * PlainPackKernels.blockBytes(Long.bitCount(varying) + 1),
        out -> {
          long data = out.append(blocks * BLOCK_BYTES);
          for (int i = 0; i < blocks * BLOCK; i++) {
            Memory.putLong(data + 8L * i, values[Math.min(i, count - 1)]);
          }
          workspace.kernels().pack().shuffleBits(data, blocks);
        });
  }

  static BitShuffledStream parse(Input in, int count, Extent extent) {
    return new BitShuffledStream(extent, in.skip((long) IntegerStream.blocks(count) * BLOCK_BYTES));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    int skipped = from % BLOCK;
    int blocks = IntegerStream.blocks(skipped + count);
    long address = into.reserve(blocks * BLOCK, Long.BYTES);
    Memory.copy(data + (long) (from / BLOCK) * BLOCK_BYTES, address, (long) blocks * BLOCK_BYTES);
    scratch.kernels.pack().shuffleBits(address, blocks);
    return extent.vector(address + 8L * skipped, Long.BYTES, count);
  }
}
