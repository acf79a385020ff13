package dev.sheaf.store.scan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The rows of a morsel that are still in question, and the filters that they have yet to pass.
final class Candidates {
  RowRanges ranges;

  /// If there is one, a row must be in it too.
  @Nullable RoaringBitmap bitmap;

  final List<RowFilter> filters;

  Candidates(int from, int to, List<RowFilter> filters) {
    this.ranges = RowRanges.of(from, to);
    this.filters = new ArrayList<>(filters);
  }

  long count() {
    long rows = 0;
    for (int range = 0; range < ranges.size(); range++) {
      rows += count(ranges.start(range), ranges.end(range));
    }
    return rows;
  }

  long count(int from, int to) {
    return bitmap == null ? to - from : bitmap.rangeCardinality(from, to);
  }
}
