package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.PlainPackKernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Input;
import org.jspecify.annotations.Nullable;

/// Unsigned distances from a base, in the blocks of [PlainPackKernels].
record BitPackedStream(Extent extent, int bits, long base, long data) implements IntegerStream {
  /// Null where whole bytes do the same.
  static @Nullable Plan plan(long[] values, int count, Extent extent, Workspace workspace) {
    int bits = extent.bits();
    int width = widthForBits(bits);
    if (bits == 8 * width) {
      return null;
    }
    // A base of zero saves a pass when reading, so it is used wherever it costs no bit.
    long base = extent.min() >= 0 && extent.max() >>> bits == 0 ? 0 : extent.min();
    int blocks = IntegerStream.blocks(count);
    int bytes = blocks * PlainPackKernels.blockBytes(bits);
    return new Plan(
        Encoding.BIT_PACKED,
        extent,
        1L + Long.BYTES + bytes,
        out -> {
          out.putByte(bits);
          out.putLong(base);
          int end = out.size() + bytes;
          int unpackedBytes = blocks * BLOCK * width;
          long packed = out.append(bytes + unpackedBytes);
          long unpacked = packed + bytes;
          BytePackedStream.putOffsets(values, count, base, unpacked, width);
          Memory.fill(unpacked + (long) count * width, unpackedBytes - count * width, (byte) 0);
          workspace.kernels().pack().pack(unpacked, width, bits, blocks, packed);
          out.truncate(end);
        });
  }

  static BitPackedStream parse(Input in, int count, Extent extent) {
    int bits = in.getByte();
    long base = in.getLong();
    long bytes = (long) IntegerStream.blocks(count) * PlainPackKernels.blockBytes(bits);
    return new BitPackedStream(extent, bits, base, in.skip(bytes));
  }

  static int widthForBits(int bits) {
    return bits <= 16 ? (bits <= 8 ? 1 : 2) : (bits <= 32 ? 4 : 8);
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    if (base == 0) {
      return readOffsets(from, count, into, scratch);
    }
    IntegerVector offsets = readOffsets(from, count, scratch.buffer, scratch);
    return extent.rebase(offsets, base, into, scratch.kernels);
  }

  @Override
  public IntegerVector readOffsets(int from, int count, VectorBuffer into, Scratch scratch) {
    int width = widthForBits(bits);
    int skipped = from % BLOCK;
    int blocks = IntegerStream.blocks(skipped + count);
    long packed = data + (long) (from / BLOCK) * PlainPackKernels.blockBytes(bits);
    long address = into.reserve(blocks * BLOCK, width);
    scratch.kernels.pack().unpack(packed, width, bits, blocks, address);
    return extent.offsets(address + (long) skipped * width, width, count, base);
  }

  @Override
  public long get(int index, Scratch scratch) {
    return base + PlainPackKernels.get(data, widthForBits(bits), bits, index);
  }

  /// A short loop first fetches the values, so that the CPU waits for many at once.
  @Override
  public void getAll(int from, int[] positions, int count, long to, int width, Scratch scratch) {
    int laneWidth = widthForBits(bits);
    long fetched = 0;
    for (int i = 0; i < count; i++) {
      long lane = PlainPackKernels.laneOf(data, laneWidth, bits, from + positions[i]);
      fetched += Memory.getByte(lane) + Memory.getByte(lane + PlainPackKernels.ROW_BYTES);
    }
    Memory.putLong(to, fetched);
    for (int i = 0; i < count; i++) {
      long offset = PlainPackKernels.get(data, laneWidth, bits, from + positions[i]);
      Memory.putInteger(to, width, i, base + offset);
    }
  }

  @Override
  public int getCost() {
    return 2048 / (bits + 4);
  }
}
