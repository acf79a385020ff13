package dev.sheaf.store.scan;

import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The cursors of the morsel that one thread is on, each opened when it is first needed.
final class Cursors {
  private final Scratch scratch;
  private final VectorBuffer memoryScratch;
  private final ReadCounts counts;
  private final Workspace workspace;
  private final List<ColumnPart> parts;
  private final @Nullable ColumnCursor[] open;
  private Function<ColumnPart, ColumnCursor> opener =
      _ -> {
        throw new IllegalStateException("No morsel");
      };

  /// @param parts all that will be asked for
  Cursors(List<ColumnPart> parts, Workspace workspace, ReadCounts counts) {
    this.scratch = new Scratch(workspace);
    this.memoryScratch = workspace.newVectorBuffer();
    this.counts = counts;
    this.workspace = workspace;
    this.parts = parts;
    this.open = new ColumnCursor[parts.size()];
  }

  void moveTo(Segment segment) {
    release();
    opener = part -> open(segment, part);
  }

  void moveTo(MemoryRows rows) {
    release();
    opener = part -> new MemoryCursor(rows, part, memoryScratch, workspace);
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

  private ColumnCursor open(Segment segment, ColumnPart part) {
    SegmentColumn column = segment.column(part.columnId());
    DataType type = part.type();
    for (int step : part.path()) {
      if (step == ColumnPart.LENGTH) {
        return new SegmentCursor(column, scratch, counts);
      }
      column = column.parts().get(1 + step);
      type = type.part(step);
    }
    return NestedCursor.open(type, column, scratch, counts, workspace);
  }
}
