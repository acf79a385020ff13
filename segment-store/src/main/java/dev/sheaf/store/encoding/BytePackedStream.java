package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;

/// Signed distances from a base, in whole bytes. With a base of zero this is a vector as it is, and
/// reading it copies nothing.
record BytePackedStream(Extent extent, int width, long base, long data) implements IntegerStream {
  static Plan plan(long[] values, int count, Extent extent) {
    int width = BitPackedStream.widthForBits(extent.bits());
    long base = width == extent.width() ? 0 : extent.min() + (1L << (8 * width - 1));
    return new Plan(
        Encoding.BYTE_PACKED,
        extent,
        1 + Long.BYTES + (long) count * width,
        out -> {
          out.putByte(width);
          out.putLong(base);
          putOffsets(values, count, base, out.append(count * width), width);
        });
  }

  static void putOffsets(long[] values, int count, long base, long to, int width) {
    for (int i = 0; i < count; i++) {
      Memory.putInteger(to, width, i, values[i] - base);
    }
  }

  static BytePackedStream parse(Input in, int count, Extent extent) {
    int width = in.getByte();
    return new BytePackedStream(extent, width, in.getLong(), in.skip((long) count * width));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    IntegerVector offsets = readOffsets(from, count, into, scratch);
    return base == 0 ? offsets : extent.rebase(offsets, base, into, scratch.kernels);
  }

  @Override
  public IntegerVector readOffsets(int from, int count, VectorBuffer into, Scratch scratch) {
    return extent.offsets(data + (long) from * width, width, count, base);
  }

  @Override
  public long get(int index, Scratch scratch) {
    return base + Memory.getInteger(data, width, index);
  }

  @Override
  public int getCost() {
    return 32;
  }
}
