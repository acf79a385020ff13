package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Batch;

/// Lists the pairs of some left rows with the rows of their groups, a batch at a time.
final class Pairs {
  private static final int FIRST_QUOTA = 2;

  final int[] left = new int[Batch.MAX_ROWS];
  final int[] right = new int[Batch.MAX_ROWS];

  private final GroupLists lists;
  private final boolean oneMatchSuffices;

  // The left rows that have pairs to come, and what is left of each one's list.
  private final int[] waiting = new int[Batch.MAX_ROWS];
  private final int[] starts = new int[Batch.MAX_ROWS];
  private final int[] ends = new int[Batch.MAX_ROWS];
  private int waitingCount;
  private int next;
  private int kept;
  private int quota;

  /// @param oneMatchSuffices if so, rows take turns with a few pairs each, and drop out as they
  ///   match
  Pairs(GroupLists lists, boolean oneMatchSuffices) {
    this.lists = lists;
    this.oneMatchSuffices = oneMatchSuffices;
  }

  /// Left rows are numbered by their place in `groups`.
  void start(int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      waiting[i] = i;
      starts[i] = lists.start(groups[i]);
      ends[i] = lists.end(groups[i]);
    }
    waitingCount = count;
    next = 0;
    kept = 0;
    quota = FIRST_QUOTA;
  }

  boolean hasNext() {
    return waitingCount > 0;
  }

  /// Fills [#left] and [#right], and returns with how many pairs.
  ///
  /// @param matched a bit for each position that has matched so far
  /// @param positions of the left rows
  int next(long[] matched, int[] positions) {
    int count = oneMatchSuffices ? takeTurns(matched, positions) : takeAll();
    if (next == waitingCount) {
      waitingCount = kept;
      next = 0;
      kept = 0;
      quota = Math.min(Batch.MAX_ROWS, 4 * quota);
    }
    return count;
  }

  private int takeAll() {
    int count = 0;
    for (; next < waitingCount; next++) {
      int start = starts[next];
      int size = ends[next] - start;
      if (size > Batch.MAX_ROWS - count) {
        starts[next] += Batch.MAX_ROWS - count;
        return list(next, start, Batch.MAX_ROWS - count, count);
      }
      count = list(next, start, size, count);
    }
    return count;
  }

  private int takeTurns(long[] matched, int[] positions) {
    int count = 0;
    for (; next < waitingCount && count < Batch.MAX_ROWS; next++) {
      int row = waiting[next];
      if (!Bits.get(matched, positions[row])) {
        int start = starts[next];
        int size = Math.min(ends[next] - start, Math.min(quota, Batch.MAX_ROWS - count));
        count = list(row, start, size, count);
        waiting[kept] = row;
        starts[kept] = start + size;
        ends[kept] = ends[next];
        kept += starts[kept] < ends[kept] ? 1 : 0;
      }
    }
    return count;
  }

  private int list(int row, int start, int size, int at) {
    for (int i = 0; i < size; i++) {
      left[at + i] = row;
      right[at + i] = lists.row(start + i);
    }
    return at + size;
  }
}
