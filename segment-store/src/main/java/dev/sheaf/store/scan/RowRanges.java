package dev.sheaf.store.scan;

import dev.sheaf.store.segment.PageList;
import java.util.Arrays;
import java.util.function.IntPredicate;

/// Ascending, disjoint ranges of rows, each without its end.
final class RowRanges {
  private int[] edges = new int[4];
  private int size;

  static RowRanges of(int from, int to) {
    RowRanges ranges = new RowRanges();
    ranges.add(from, to);
    return ranges;
  }

  /// Adds a range that lies after all the others, and joins it to the last if they touch.
  void add(int from, int to) {
    if (size > 0 && end(size - 1) == from) {
      edges[2 * size - 1] = to;
    } else {
      addApart(from, to);
    }
  }

  void addApart(int from, int to) {
    if (from < to) {
      edges = 2 * size < edges.length ? edges : Arrays.copyOf(edges, 4 * size);
      edges[2 * size] = from;
      edges[2 * size++ + 1] = to;
    }
  }

  int size() {
    return size;
  }

  int start(int range) {
    return edges[2 * range];
  }

  int end(int range) {
    return edges[2 * range + 1];
  }

  /// The parts of these ranges that lie on pages which pass `keep`, which is asked once a page.
  RowRanges retainPages(PageList pages, IntPredicate keep) {
    RowRanges kept = new RowRanges();
    int tested = -1;
    boolean passed = false;
    for (int range = 0; range < size; range++) {
      for (int row = start(range); row < end(range); ) {
        int page = pages.pageOf(row);
        int stop = Math.min(end(range), pages.endRow(page));
        passed = page == tested ? passed : keep.test(page);
        tested = page;
        if (passed) {
          kept.add(row, stop);
        }
        row = stop;
      }
    }
    return kept;
  }
}
