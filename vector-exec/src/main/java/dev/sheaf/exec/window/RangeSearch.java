package dev.sheaf.exec.window;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RealVector;

/// Finds where RANGE frames start, or where they end. Each search gallops from the result of the
/// last, so it takes a few steps on average.
final class RangeSearch {
  private final Page page;
  private final SortKey key;
  private final boolean isStart;
  private final Distance distance;
  private final StretchReader own;
  private final StretchReader others;
  private FlatVector keys = new RealVector(0, 0, null);
  private int keysStart;
  private int keysEnd;

  RangeSearch(Page page, Frame.Bound.Offset offset, boolean isStart) {
    this.page = page;
    this.key = page.spec().order().getFirst();
    this.isStart = isStart;
    this.distance =
        new Distance(offset, isStart, page.spec().types().get(key.column()), key.descending());
    this.own = new StretchReader(page);
    this.others = new StretchReader(page);
  }

  void fill(int[] bounds) {
    int[] partitionStarts = page.partitionStarts();
    int[] partitionEnds = page.partitionEnds();
    Marks peers = page.stretch().peerStarts();
    FlatVector ownKeys = (FlatVector) own.range(page.start(), page.rows()).column(key.column());
    keysEnd = keysStart;
    int bound = page.start();
    for (int i = 0; i < page.rows(); i++) {
      if (ownKeys.isNull(i)) {
        bound = isStart ? page.peerStarts()[i] : page.peerEnds()[i];
      } else if (i == 0 || peers.has(page.start() + i)) {
        distance.aimFrom(ownKeys, i);
        bound = search(partitionStarts[i], partitionEnds[i], Math.max(bound, partitionStarts[i]));
      }
      bounds[i] = bound;
    }
  }

  /// The first row from `first` up to `end` that is not before the bound, or `end`.
  private int search(int first, int end, int near) {
    long low = near;
    long high = near;
    if (near < end && isBefore(near)) {
      low = ++high;
      for (long step = 1; high < end && isBefore((int) high); step *= 2) {
        low = high + 1;
        high = Math.min(end, high + step);
      }
    } else {
      for (long step = 1; low > first && !isBefore((int) low - 1); step *= 2) {
        high = low - 1;
        low = Math.max(first, low - step);
      }
    }
    return low == high
        ? (int) low
        : BinarySearch.first((int) low, (int) high, row -> !isBefore(row));
  }

  private boolean isBefore(int row) {
    if (row < keysStart || row >= keysEnd) {
      StretchReader.Piece piece = others.pieceOf(row);
      keys = piece.column(key.column());
      keysStart = piece.start();
      keysEnd = piece.end();
    }
    if (keys.isNull(row - keysStart)) {
      return key.nullsFirst();
    }
    return distance.compare(keys, row - keysStart) < (isStart ? 0 : 1);
  }
}
