package dev.sheaf.store.segment;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.store.cache.PageCache;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;

/// An open segment: its footer, and whatever of its indexes has been needed. Shared by all threads.
public final class Segment {
  private final Footer footer;
  private final Map<Integer, SegmentColumn> columns = new HashMap<>();
  private final List<Integer> columnIds = new ArrayList<>();
  private final int rows;
  private final long footerBytes;

  /// @param onGrowth is told the stored bytes of each index that comes onto the heap
  Segment(SegmentInfo info, ChunkReader file, PageCache cache, ObjLongConsumer<Segment> onGrowth) {
    Chunk footerChunk = Trailer.readFooterChunk(file, info);
    this.footer = file.parse(footerChunk, Footer::read);
    this.footerBytes = footerChunk.rawBytes();
    LongConsumer onParsed = bytes -> onGrowth.accept(this, bytes);
    Deque<ColumnFooter> unread = new ArrayDeque<>(footer.columns());
    while (!unread.isEmpty()) {
      columnIds.add(unread.getFirst().id());
      columns.put(unread.getFirst().id(), takeColumn(unread, file, cache, onParsed));
    }
    this.rows = info.rows();
  }

  /// The ids of the columns that order the rows.
  public List<Integer> sortKey() {
    return footer.sortKey();
  }

  public int rows() {
    return rows;
  }

  /// In the order in which they are stored.
  public List<Integer> columnIds() {
    return columnIds;
  }

  /// False for a column that was added after the segment was written.
  public boolean has(int id) {
    return columns.containsKey(id);
  }

  /// One of the key index's columns. A segment that is sorted by its key is its own index.
  public SegmentColumn columnInKeyOrder(int id) {
    return column(has(HiddenColumns.KEY_ROW) ? HiddenColumns.inKeyOrder(id) : id);
  }

  public SegmentColumn column(int id) {
    return requireNonNull(columns.get(id), "The segment has no such column");
  }

  long footerBytes() {
    return footerBytes;
  }

  void verify() {
    columns.values().forEach(SegmentColumn::verify);
  }

  private static SegmentColumn takeColumn(
      Deque<ColumnFooter> unread, ChunkReader file, PageCache cache, LongConsumer onParsed) {
    ColumnFooter column = unread.remove();
    List<SegmentColumn> parts = new ArrayList<>();
    while (!unread.isEmpty() && unread.getFirst().id() == ColumnFooter.idOfPartOf(column.id())) {
      parts.add(takeColumn(unread, file, cache, onParsed));
    }
    return new SegmentColumn(column, List.copyOf(parts), file, cache, onParsed);
  }
}
