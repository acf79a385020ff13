package dev.sheaf.store.encoding;

import com.google.common.math.LongMath;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import java.util.Arrays;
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
    Arrays.setAll(steps, i -> (values[i] - extent.min()) / step);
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
    IntegerVector narrow = steps.read(from, count, scratch.buffer, scratch.deeper());
    long source = into.resize(narrow, Long.BYTES).address();
    long address = into.reserve(count, Long.BYTES);
    scratch.kernels.pack().scale(source, count, extent.min(), step, address);
    return new Extent(valueAt(narrow.min()), valueAt(narrow.max()))
        .vector(address, Long.BYTES, count);
  }

  @Override
  public long get(int index, Scratch scratch) {
    return valueAt(steps.get(index, scratch));
  }

  @Override
  public int getCost() {
    return steps.getCost();
  }

  private long valueAt(long stepCount) {
    return extent.min() + step * stepCount;
  }
}
