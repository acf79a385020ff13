package dev.sheaf.store.scan;

import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.store.rowset.PartRange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Deals out the rows of a scan. Morsels start large, so that threads seldom work out the same from
/// one segment's dictionaries, and shrink towards the end, so that the threads finish together.
final class Morsels {
  private static final int SMALLEST = 1 << 16;
  private static final int LARGEST = 1 << 20;

  private final Deque<PartRange> ranges;
  private final boolean backwards;
  private final boolean shared;
  private final long rows;
  private long rowsLeft;
  private int readers;
  private int claimed;

  record Morsel(int index, PartRange rows) {}

  /// @param backwards whether to start with the last rows of the last range
  /// @param shared if not, there is one reader, which gets whole ranges
  Morsels(List<PartRange> ranges, boolean backwards, boolean shared) {
    this.ranges = new ArrayDeque<>(backwards ? ranges.reversed() : ranges);
    this.backwards = backwards;
    this.shared = shared;
    this.ranges.removeIf(range -> range.from() == range.to());
    for (PartRange range : ranges) {
      rowsLeft += range.to() - range.from();
    }
    this.rows = rowsLeft;
  }

  synchronized Completion completion() {
    return new Completion(rows - rowsLeft, rows);
  }

  synchronized int parallelism() {
    return shared ? (int) Math.ceilDiv(rowsLeft, SMALLEST) : 1;
  }

  synchronized void addReader() {
    readers++;
  }

  /// Null at the end.
  synchronized @Nullable Morsel claim() {
    PartRange range = ranges.poll();
    if (range == null) {
      return null;
    }
    int size = Integer.highestOneBit(Math.clamp(rowsLeft / (3L * readers), SMALLEST, LARGEST));
    if (shared && range.to() - range.from() > size + size / 2) {
      // Pages end at multiples of this.
      int cut = (backwards ? range.to() - size + SMALLEST - 1 : range.from() + size) & -SMALLEST;
      PartRange front = range.between(range.from(), cut);
      PartRange back = range.between(cut, range.to());
      ranges.push(backwards ? front : back);
      range = backwards ? back : front;
    }
    rowsLeft -= range.to() - range.from();
    return new Morsel(claimed++, range);
  }
}
