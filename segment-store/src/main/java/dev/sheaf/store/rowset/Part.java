package dev.sheaf.store.rowset;

import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.SegmentInfo;
import org.roaringbitmap.RoaringBitmap;

/// Rows of one tablet that are numbered together, and those of them that have been deleted.
public sealed interface Part {
  /// Deleted ones too.
  int rows();

  long bytes();

  DeleteMarks marks();

  /// The same part, with these rows deleted as well.
  Part without(RoaringBitmap deleted);

  default int liveRows() {
    return rows() - marks().count();
  }

  /// Rows in a file.
  record Stored(SegmentInfo segment, DeleteMarks marks) implements Part {
    public Stored(SegmentInfo segment) {
      this(segment, DeleteMarks.NONE);
    }

    @Override
    public int rows() {
      return segment.rows();
    }

    @Override
    public long bytes() {
      return segment.bytes();
    }

    @Override
    public Stored without(RoaringBitmap deleted) {
      return new Stored(segment, marks.with(deleted));
    }
  }

  /// Rows that only the log and its snapshots hold.
  record Buffered(BufferedRows buffer, DeleteMarks marks) implements Part {
    public Buffered(BufferedRows buffer) {
      this(buffer, DeleteMarks.NONE);
    }

    @Override
    public int rows() {
      return buffer.rows();
    }

    @Override
    public long bytes() {
      return buffer.bytes();
    }

    @Override
    public Buffered without(RoaringBitmap deleted) {
      return new Buffered(buffer, marks.with(deleted));
    }

    public Buffered append(Buffered more) {
      return new Buffered(
          buffer.append(more.buffer),
          more.marks.count() == 0
              ? marks
              : marks.with(RoaringBitmap.addOffset(more.marks.asBitmap(), rows())));
    }
  }
}
