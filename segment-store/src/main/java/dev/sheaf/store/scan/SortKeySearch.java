package dev.sheaf.store.scan;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.segment.SegmentColumn;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/// Finds the exact rows of a domain on the leading sort columns: the prefix index narrows each end
/// to 1,024 rows, and a binary search in the column does the rest.
final class SortKeySearch {
  /// A search costs about as much as testing this many rows.
  private static final int ROWS_PER_SEARCH = 2048;

  /// So few searches cost little even where they are not worth it.
  private static final int ALWAYS_SEARCHED = 8;

  private final VectorBuffer buffer;

  SortKeySearch(Workspace workspace) {
    this.buffer = workspace.newVectorBuffer();
  }

  /// Narrows candidates that are sorted by the columns with these ids, and drops the filters that
  /// this settles.
  void narrow(
      List<Integer> order,
      IntFunction<SegmentColumn> columns,
      IntFunction<ColumnCursor> cursors,
      Candidates candidates) {
    for (int columnId : order) {
      if (candidates.filters.isEmpty()) {
        return;
      }
      SegmentColumn column = columns.apply(columnId);
      RowFilter filter = null;
      for (RowFilter each : candidates.filters) {
        filter = filter == null && each.columnId == columnId && !each.mayNarrow() ? each : filter;
      }
      // The next column is sorted only among rows that agree on this one.
      boolean singleValues = isConstant(column.zoneMap());
      if (filter != null && narrow(column, cursors, filter, candidates)) {
        candidates.filters.remove(filter);
        singleValues = Iterables.all(filter.domain().ranges(), Range::isPoint);
      }
      if (!singleValues) {
        return;
      }
    }
  }

  private static boolean isConstant(ZoneMap zoneMap) {
    return zoneMap.nulls() == zoneMap.rows()
        || (zoneMap.nulls() == 0 && zoneMap.min().compareTo(zoneMap.max()) == 0);
  }

  private boolean narrow(
      SegmentColumn column,
      IntFunction<ColumnCursor> cursors,
      RowFilter filter,
      Candidates candidates) {
    Domain domain = filter.domain();
    RowRanges before = candidates.ranges;
    long searches = (long) domain.ranges().size() * before.size();
    PrefixIndex index = column.prefixIndex();
    if (index == null || searches > ALWAYS_SEARCHED + candidates.count() / ROWS_PER_SEARCH) {
      return false;
    }
    Key key = new Key(index, cursors.apply(filter.columnId));
    RowRanges after = new RowRanges();
    for (int i = 0; i < before.size(); i++) {
      int from = before.start(i);
      int to = before.end(i);
      int row = column.zoneMap().nulls() == 0 ? from : key.first(from, to, v -> !v.isNull());
      // Kept apart even where they touch, since the next column starts over in each.
      after.addApart(from, domain.includesNull() ? row : from);
      for (Range range : domain.ranges()) {
        int start = range.low().isNull() ? row : key.first(row, to, v -> !range.startsAfter(v));
        row = range.high().isNull() ? to : key.first(start, to, range::endsBefore);
        after.addApart(start, row);
      }
    }
    candidates.ranges = after;
    return true;
  }

  /// One sort column, searched by value.
  private final class Key {
    private final PrefixIndex index;
    private final ColumnCursor cursor;

    Key(PrefixIndex index, ColumnCursor cursor) {
      this.index = index;
      this.cursor = cursor;
    }

    /// The first row from `from` up to `to` whose value passes, or `to`.
    int first(int from, int to, Predicate<Value> test) {
      int firstEntry = Math.ceilDiv(from, PrefixIndex.STRIDE);
      int endEntry = Math.ceilDiv(to, PrefixIndex.STRIDE);
      int entry = BinarySearch.first(firstEntry, endEntry, each -> test.test(valueOf(each)));
      int end = entry == endEntry ? to : entry * PrefixIndex.STRIDE;
      for (int row = Math.max(from, (entry - 1) * PrefixIndex.STRIDE); row < end; ) {
        int count = Math.min(end, cursor.zoneEnd(row)) - row;
        Vector values = cursor.read(row, count, buffer);
        int found = BinarySearch.first(0, count, each -> test.test(values.get(each)));
        if (found < count) {
          return row + found;
        }
        row += count;
      }
      return end;
    }

    private Value valueOf(int entry) {
      Value known = index.whole(entry);
      return known != null ? known : cursor.read(entry * PrefixIndex.STRIDE, 1, buffer).get(0);
    }
  }
}
