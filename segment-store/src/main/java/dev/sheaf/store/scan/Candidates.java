package dev.sheaf.store.scan;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.store.rowset.DeleteMarks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The rows of a morsel that are still in question, and the filters that they have yet to pass.
final class Candidates {
  RowRanges ranges;

  /// If there is one, a row must be in it too. It is never changed in place.
  @Nullable RoaringBitmap bitmap;

  /// Rows to leave out, which [#count] knows nothing of.
  DeleteMarks marks = DeleteMarks.NONE;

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

  /// Keeps the rows that are in `rows` too, and cuts the ranges down to where there are any.
  void retain(RoaringBitmap rows) {
    RoaringBitmap both = bitmap == null ? rows : RoaringBitmap.and(rows, bitmap);
    RowRanges kept = new RowRanges();
    for (int range = 0; range < ranges.size(); range++) {
      int end = ranges.end(range);
      for (long row = both.nextValue(ranges.start(range)); row >= 0 && row < end; ) {
        int stop = (int) Math.min(end, (row / Batch.MAX_ROWS + 1) * Batch.MAX_ROWS);
        kept.add((int) row, (int) both.previousValue(stop - 1) + 1);
        row = both.nextValue(stop);
      }
    }
    bitmap = both;
    ranges = kept;
  }

  /// How many of the rows are marked as deleted.
  long countMarked() {
    long marked = 0;
    RoaringBitmap both = bitmap == null ? null : RoaringBitmap.and(bitmap, marks.asBitmap());
    for (int range = 0; range < ranges.size(); range++) {
      int from = ranges.start(range);
      int to = ranges.end(range);
      marked += both == null ? marks.count(from, to) : both.rangeCardinality(from, to);
    }
    return marked;
  }
}
