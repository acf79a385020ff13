package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;
import java.util.concurrent.ThreadLocalRandom;

/// Finds the long of a given rank among some off-heap, which it reorders.
final class Quickselect {
  private Quickselect() {}

  /// Leaves no smaller value after the one that it returns, which is at `rank`.
  static long select(long values, int count, int rank) {
    int from = 0;
    int to = count;
    while (to - from > 1) {
      long pivot = pivot(values, from, to);
      int less = moveToFront(values, from, to, pivot);
      if (rank < less) {
        to = less;
      } else if (less > from) {
        from = less;
      } else {
        // The pivot is the least, so its copies are set aside to make progress.
        from = pivot == Long.MAX_VALUE ? to : moveToFront(values, from, to, pivot + 1);
        if (rank < from) {
          break;
        }
      }
    }
    return Memory.getLong(values + 8L * rank);
  }

  /// The median of three, chosen at random so that no input is slow.
  private static long pivot(long values, int from, int to) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long a = Memory.getLong(values + 8L * random.nextInt(from, to));
    long b = Memory.getLong(values + 8L * random.nextInt(from, to));
    long c = Memory.getLong(values + 8L * random.nextInt(from, to));
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  }

  /// Returns the end of the values that are less than `limit`.
  private static int moveToFront(long values, int from, int to, long limit) {
    long front = values + 8L * from;
    for (int i = from; i < to; i++) {
      long value = Memory.getLong(values + 8L * i);
      Memory.putLong(values + 8L * i, Memory.getLong(front));
      Memory.putLong(front, value);
      // The sign of the true difference, without a branch that would be wrong half the time.
      long difference = value - limit;
      front += ((difference ^ ((value ^ limit) & (difference ^ value))) >>> 63) << 3;
    }
    return (int) ((front - values) >>> 3);
  }
}
