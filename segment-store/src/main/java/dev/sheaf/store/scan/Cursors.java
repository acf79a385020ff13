package dev.sheaf.store.scan;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.Segment;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The cursors of the morsel that one thread is on, each opened when it is first needed.
final class Cursors {
  private final Scratch scratch;
  private final VectorBuffer memoryScratch;
  private final ReadCounts counts;
  private final int[] columnIds;
  private final @Nullable ColumnCursor[] open;
  private IntFunction<ColumnCursor> opener =
      _ -> {
        throw new IllegalStateException("No morsel");
      };

  /// @param columnIds every column that will be asked for, ascending
  Cursors(int[] columnIds, Workspace workspace, ReadCounts counts) {
    this.scratch = new Scratch(workspace);
    this.memoryScratch = workspace.newVectorBuffer();
    this.counts = counts;
    this.columnIds = columnIds;
    this.open = new ColumnCursor[columnIds.length];
  }

  void moveTo(Segment segment) {
    release();
    opener = id -> new SegmentCursor(segment.column(id), scratch, counts);
  }

  void moveTo(MemoryRows rows) {
    release();
    opener = id -> new MemoryCursor(rows, id, memoryScratch);
  }

  ColumnCursor of(int columnId) {
    int index = Arrays.binarySearch(columnIds, columnId);
    ColumnCursor cursor = open[index];
    if (cursor == null) {
      cursor = opener.apply(columnId);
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
    for (int id : columnIds) {
      end = Math.min(end, of(id).zoneEnd(row));
    }
    return end;
  }
}
