package dev.sheaf.exec.vector;

import com.google.common.math.LongMath;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;

/// Tests integers against a bitmap that has a bit for each of a range. Used by one thread.
public final class BitmapMatcher {
  private final Kernels kernels;
  private final Buffer scratch;

  public BitmapMatcher(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.scratch = workspace.newBuffer();
  }

  /// The size of a bitmap for so many integers. One more bit, which stays clear, is for all others.
  public static long bytesFor(int span) {
    return 8L * (span / Long.SIZE + 1);
  }

  /// Writes a bit for each row, ignoring validity.
  ///
  /// @param first the integer that bit 0 stands for
  public void match(IntegerVector values, long first, int span, long bitmap, long[] mask) {
    int rows = values.length();
    long half = 4L * Long.SIZE * Bits.words(rows);
    long positions = scratch.reserve(2 * half);
    if (isNear(values.min(), first) && isNear(values.max(), first)) {
      kernels.move().convert(values.address(), values.width(), rows, -first, positions, 4);
    } else {
      for (int row = 0; row < rows; row++) {
        long distance = values.getLong(row) - first;
        Memory.putInt(positions + 4L * row, distance >>> 31 == 0 ? (int) distance : span);
      }
    }
    kernels.match().member(positions, rows, bitmap, span, positions + half, mask);
  }

  public void release() {
    scratch.release();
  }

  private static boolean isNear(long value, long first) {
    long distance = LongMath.saturatedSubtract(value, first);
    return distance == (int) distance;
  }
}
