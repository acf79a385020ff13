package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Runs of equal values: the row at which each ends, and its value.
record RunLengthStream(Extent extent, int runs, IntegerStream ends, IntegerStream values)
    implements IntegerStream {
  private static final int SHORTEST_AVERAGE_RUN = 8;

  static @Nullable Plan plan(long[] values, int count, Extent extent, IntegerEncoder nested) {
    long changes = 0;
    for (int from = 1; from < count && changes < count / SHORTEST_AVERAGE_RUN; from += BLOCK) {
      for (int i = from, end = Math.min(count, from + BLOCK); i < end; i++) {
        changes += Bits.differ(values[i], values[i - 1]);
      }
    }
    int runs = (int) changes + 1;
    if (runs > count / SHORTEST_AVERAGE_RUN) {
      return null;
    }
    long[] ends = new long[runs];
    for (int i = 1, run = 0; i < count; i++) {
      ends[run] = i;
      run += (int) Bits.differ(values[i], values[i - 1]);
    }
    ends[runs - 1] = count;
    long[] heads = new long[runs];
    Arrays.setAll(heads, run -> values[(int) ends[run] - 1]);
    // The ends are searched, so they must be quick to get one at a time.
    Plan endsPlan = nested.planPacked(ends, runs, Extent.of(ends, runs));
    Plan headsPlan = nested.plan(heads, runs);
    return new Plan(
        Encoding.RUN_LENGTH,
        extent,
        Integer.BYTES + endsPlan.bytes() + headsPlan.bytes(),
        out -> {
          out.putInt(ends.length);
          endsPlan.write(out);
          headsPlan.write(out);
        });
  }

  static RunLengthStream parse(Input in, Extent extent) {
    int runs = in.getInt();
    IntegerStream ends = IntegerStream.parse(in, runs);
    return new RunLengthStream(extent, runs, ends, IntegerStream.parse(in, runs));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    int first = runOf(from, scratch);
    int touched = runOf(from + count - 1, scratch) - first + 1;
    long heads = scratch.buffer.reserve(touched, Long.BYTES);
    values.readTo(first, touched, heads, Long.BYTES, scratch.deeper());
    long stops = stops(from, count, first, touched, scratch.deeper());
    int width = extent.width();
    long address = into.reserve(count, width);
    scratch.kernels.move().fillRuns(heads, stops, touched, address, width);
    IntegerVector tight = IntegerVector.measured(heads, Long.BYTES, touched, null, scratch.kernels);
    return new Extent(tight.min(), tight.max()).vector(address, width, count);
  }

  /// Each run is tested once, and only those of the rarer outcome are visited.
  @Override
  public void match(int from, int count, OffsetTest test, long[] mask, Scratch scratch) {
    int first = runOf(from, scratch);
    int touched = runOf(from + count - 1, scratch) - first + 1;
    long[] passing = scratch.mask();
    values.match(first, touched, test, passing, scratch.deeper());
    long stops = stops(from, count, first, touched, scratch);
    boolean rarer = 2 * Bits.count(passing, touched) <= touched;
    Bits.fill(mask, count, false);
    for (int run = Bits.next(passing, rarer, 0, touched); run < touched; ) {
      int end = Bits.next(passing, !rarer, run, touched);
      Bits.setRange(
          mask,
          run == 0 ? 0 : Memory.getInt(stops + 4L * run - 4),
          Memory.getInt(stops + 4L * end - 4));
      run = Bits.next(passing, rarer, end, touched);
    }
    if (!rarer) {
      Bits.not(mask, count);
    }
  }

  /// The ends of some runs as ints, counted from `from`. The last is cut at `count`.
  private long stops(int from, int count, int first, int touched, Scratch scratch) {
    Scratch second = scratch.deeper();
    IntegerVector offsets = ends.readOffsets(first, touched, second.buffer, second.deeper());
    long stops = scratch.buffer.reserve(touched, Integer.BYTES);
    scratch
        .kernels
        .move()
        .convert(
            offsets.address(), offsets.width(), touched, ends.base() - from, stops, Integer.BYTES);
    Memory.putInt(stops + 4L * (touched - 1), count);
    return stops;
  }

  @Override
  public long get(int index, Scratch scratch) {
    return values.get(runOf(index, scratch), scratch);
  }

  private int runOf(int row, Scratch scratch) {
    return BinarySearch.first(0, runs, run -> ends.get(run, scratch) > row);
  }
}
