package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Mostly one value: a bitmap marks the other rows, and only their values are stored. For each
/// block, `ranks` counts the marked rows before it.
record SparseStream(Extent extent, long common, long marks, long ranks, IntegerStream others)
    implements IntegerStream {
  private static final int SAMPLES = 256;

  static @Nullable Plan plan(long[] values, int count, Extent extent, IntegerEncoder nested) {
    long common = likeliestMajority(values, count);
    long differing = 0;
    for (int from = 0; from < count && count - differing >= count / 2; from += BLOCK) {
      for (int i = from, end = Math.min(count, from + BLOCK); i < end; i++) {
        differing += Bits.differ(values[i], common);
      }
    }
    int otherCount = (int) differing;
    if (count - otherCount < count / 2) {
      return null;
    }
    long[] marks = new long[Bits.words(count)];
    int[] ranks = new int[IntegerStream.blocks(count)];
    long[] others = new long[otherCount + 1];
    for (int start = 0, found = 0; start < count; start += Long.SIZE) {
      if (start % BLOCK == 0) {
        ranks[start / BLOCK] = found;
      }
      long word = 0;
      for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
        long marked = Bits.differ(values[i], common);
        word |= marked << i;
        others[found] = values[i];
        found += (int) marked;
      }
      marks[start >>> 6] = word;
    }
    Plan inner = nested.plan(others, otherCount);
    return new Plan(
        Encoding.SPARSE,
        extent,
        12 + 8L * marks.length + 4L * ranks.length + inner.bytes(),
        out -> {
          out.putLong(common);
          out.putInt(otherCount);
          Bits.store(marks, count, out.append(Long.BYTES * marks.length));
          Arrays.stream(ranks).forEach(out::putInt);
          inner.write(out);
        });
  }

  /// Boyer and Moore's vote, over a sample. The odd stride keeps clear of patterns in the rows.
  private static long likeliestMajority(long[] values, int count) {
    long candidate = values[0];
    int lead = 0;
    for (int i = 0; i < count; i += (count / SAMPLES) | 1) {
      candidate = lead == 0 ? values[i] : candidate;
      lead += values[i] == candidate ? 1 : -1;
    }
    return candidate;
  }

  static SparseStream parse(Input in, int count, Extent extent) {
    long common = in.getLong();
    int otherCount = in.getInt();
    long marks = in.skip(8L * Bits.words(count));
    long ranks = in.skip(4L * IntegerStream.blocks(count));
    return new SparseStream(extent, common, marks, ranks, IntegerStream.parse(in, otherCount));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    int width = extent.width();
    long address = into.reserve(count, width);
    for (int done = 0; done < count; done += Batch.MAX_ROWS) {
      int part = Math.min(Batch.MAX_ROWS, count - done);
      expand(from + done, part, address + (long) done * width, scratch);
    }
    return extent.vector(address, width, count);
  }

  @Override
  public long get(int index, Scratch scratch) {
    boolean marked = (Memory.getLong(marks + 8L * (index >>> 6)) & (1L << index)) != 0;
    return marked ? others.get(rank(index), scratch) : common;
  }

  @Override
  public int getCost() {
    return others.getCost() + 32;
  }

  /// The common value is tested once.
  @Override
  public void match(int from, int count, OffsetTest test, long[] mask, Scratch scratch) {
    long zero = scratch.buffer.reserve(1, Byte.BYTES);
    Memory.putByte(zero, (byte) 0);
    test.match(new IntegerVector(zero, Byte.BYTES, 1, null, 0, 0), common, mask);
    boolean commonPasses = Bits.get(mask, 0);
    long[] marked = scratch.mask();
    Bits.load(marks, from, count, marked);
    Bits.trim(marked, count);
    int otherCount = Bits.count(marked, count);
    long[] passing = scratch.deeper().mask();
    if (otherCount > 0) {
      others.match(rank(from), otherCount, test, passing, scratch.deeper().deeper());
    }
    Bits.expand(passing, marked, count, mask);
    if (commonPasses) {
      Bits.orNot(mask, marked, count);
    }
  }

  private void expand(int from, int count, long to, Scratch scratch) {
    long[] mask = scratch.mask();
    Bits.load(marks, from, count, mask);
    Bits.trim(mask, count);
    int marked = Bits.count(mask, count);
    int width = extent.width();
    if (marked == 0) {
      scratch.kernels.move().fill(common, count, to, width);
      return;
    }
    Scratch second = scratch.deeper();
    IntegerVector packed = others.read(rank(from), marked, scratch.buffer, second);
    long source = second.buffer.resize(packed, width).address();
    scratch.kernels.move().expand(source, width, mask, count, common, to);
  }

  private int rank(int row) {
    int rank = Memory.getInt(ranks + 4L * (row / BLOCK));
    for (int word = row / BLOCK * (BLOCK / Long.SIZE); word < row >>> 6; word++) {
      rank += Long.bitCount(Memory.getLong(marks + 8L * word));
    }
    return rank + Long.bitCount(Memory.getLong(marks + 8L * (row >>> 6)) & ((1L << row) - 1));
  }
}
