package dev.sheaf.store.encoding;

import com.google.common.math.LongMath;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import org.jspecify.annotations.Nullable;

/// Values that lie a whole number of steps above the smallest, such as times in whole seconds.
record ScaledStream(Extent extent, long step, IntegerStream steps) implements IntegerStream {
  private static final int SMALLEST_STEP = 16;

  static @Nullable Plan plan(long[] values, int count, Extent extent, IntegerEncoder nested) {
    if (extent.bits() == Long.SIZE) {
      return null;
    }
    long divisor = extent.max() - extent.min();
    for (int i = 0; i < count && divisor >= SMALLEST_STEP; i++) {
      long distance = values[i] - extent.min();
      divisor = distance % divisor == 0 ? divisor : LongMath.gcd(divisor, distance);
    }
    if (divisor < SMALLEST_STEP) {
      return null;
    }
    long step = divisor;
    long[] steps = new long[count];
    for (int i = 0; i < count; i++) {
      steps[i] = (values[i] - extent.min()) / step;
    }
    Plan inner = nested.plan(steps, count);
    return new Plan(
        Encoding.SCALED,
        extent,
        Long.BYTES + inner.bytes(),
        out -> {
          out.putLong(step);
          inner.write(out);
        });
  }

  static ScaledStream parse(Input in, int count, Extent extent) {
    return new ScaledStream(extent, in.getLong(), IntegerStream.parse(in, count));
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    return scale(steps.read(from, count, scratch.buffer, scratch.deeper()), into, scratch);
  }

  @Override
  public IntegerVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    return scale(steps.read(from, selection, scratch.buffer, scratch.deeper()), into, scratch);
  }

  @Override
  public long get(int index, Scratch scratch) {
    return valueAt(steps.get(index, scratch));
  }

  @Override
  public int getCost() {
    return steps.getCost();
  }

  private IntegerVector scale(IntegerVector narrow, VectorBuffer into, Scratch scratch) {
    int count = narrow.length();
    int width = Math.max(Integer.BYTES, extent.width());
    long source = into.resize(narrow, width).address();
    long address = into.reserve(count, width);
    scratch.kernels.pack().scale(source, width, count, extent.min(), step, address);
    return new Extent(valueAt(narrow.min()), valueAt(narrow.max())).vector(address, width, count);
  }

  private long valueAt(long stepCount) {
    return extent.min() + step * stepCount;
  }
}
