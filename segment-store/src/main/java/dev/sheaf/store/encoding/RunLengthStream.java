package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.BinarySearch;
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
    for (int i = 1; i < count; i++) {
      changes += IntegerEncoder.differ(values[i], values[i - 1]);
    }
    int runs = (int) changes + 1;
    if (runs > count / SHORTEST_AVERAGE_RUN) {
      return null;
    }
    long[] ends = new long[runs];
    for (int i = 1, run = 0; i < count; i++) {
      ends[run] = i;
      run += (int) IntegerEncoder.differ(values[i], values[i - 1]);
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
    Scratch second = scratch.deeper();
    IntegerVector heads = values.read(first, touched, scratch.buffer, second);
    IntegerVector stops = ends.read(first, touched, second.buffer, second.deeper());
    int width = extent.width();
    long address = into.reserve(count, width);
    for (int run = 0, row = 0; run < touched; run++) {
      int stop = (int) Math.min(count, stops.getLong(run) - from);
      long to = address + (long) row * width;
      scratch.kernels.move().fill(heads.getLong(run), stop - row, to, width);
      row = stop;
    }
    IntegerVector tight = heads.tightened(scratch.kernels);
    return new Extent(tight.min(), tight.max()).vector(address, width, count);
  }

  @Override
  public long get(int index, Scratch scratch) {
    return values.get(runOf(index, scratch), scratch);
  }

  private int runOf(int row, Scratch scratch) {
    return BinarySearch.first(0, runs, run -> ends.get(run, scratch) > row);
  }
}
