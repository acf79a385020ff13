package dev.sheaf.store.scan;

import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The cursors of the morsel that one thread is on, each opened when it is first needed.
final class Cursors {
  private final List<ColumnPart> parts;
  private final @Nullable ColumnCursor[] open;
  private Function<ColumnPart, ColumnCursor> opener =
      _ -> {
        throw new IllegalStateException("No morsel");
      };

  /// @param parts all that will be asked for
  Cursors(List<ColumnPart> parts) {
    this.parts = parts;
    this.open = new ColumnCursor[parts.size()];
  }

  void moveTo(Function<ColumnPart, ColumnCursor> morsel) {
    release();
    opener = morsel;
  }

  /// Of a whole column that is filtered.
  ColumnCursor of(int columnId) {
    int index = 0;
    while (parts.get(index).columnId() != columnId || !parts.get(index).path().isEmpty()) {
      index++;
    }
    return at(index);
  }

  /// The position of a part, for [#at].
  int indexOf(ColumnPart part) {
    return parts.indexOf(part);
  }

  ColumnCursor at(int index) {
    ColumnCursor cursor = open[index];
    if (cursor == null) {
      cursor = opener.apply(parts.get(index));
      open[index] = cursor;
    }
    return cursor;
  }

  /// Cuts ranges into pieces that make one batch each, and lie on one page of every column.
  RowRanges cutIntoBatches(RowRanges ranges) {
    RowRanges pieces = new RowRanges();
    for (int range = 0; range < ranges.size(); range++) {
      for (int row = ranges.start(range), zoneEnd = 0; row < ranges.end(range); ) {
        zoneEnd = row < zoneEnd ? zoneEnd : zoneEnd(row, ranges.end(range));
        int stop = Math.min(zoneEnd, (row / Batch.MAX_ROWS + 1) * Batch.MAX_ROWS);
        pieces.addApart(row, stop);
        row = stop;
      }
    }
    return pieces;
  }

  void release() {
    for (ColumnCursor cursor : open) {
      if (cursor != null) {
        cursor.release();
      }
    }
    Arrays.fill(open, null);
  }

  private int zoneEnd(int row, int limit) {
    int end = limit;
    for (int index = 0; index < open.length; index++) {
      end = Math.min(end, at(index).zoneEnd(row));
    }
    return end;
  }
}
