package dev.sheaf.store.scan;

import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Finds rows by their key where they are not stored in its order: through a segment's key index,
/// or a buffer's hash chains. For one thread.
final class KeyIndexSearch {
  /// The index is not worth its scattered reads for more than one row in this many.
  private static final int SELECTIVE = 64;

  private static final int ALWAYS_FETCHED = 1024;

  private final List<Integer> key;
  private final CursorOpener opener;
  private final SortKeySearch search;
  private final VectorBuffer buffer;

  // A segment's morsels come one after another, and all have the same answer.
  private @Nullable Segment searched;
  private List<RowFilter> searchedFor = List.of();
  private @Nullable RoaringBitmap found;

  KeyIndexSearch(
      List<Integer> key, CursorOpener opener, SortKeySearch search, Workspace workspace) {
    this.key = key;
    this.opener = opener;
    this.search = search;
    this.buffer = workspace.newVectorBuffer();
  }

  @SuppressWarnings("ReferenceEquality")
  void narrow(Segment segment, Candidates candidates) {
    if (!segment.has(HiddenColumns.KEY_ROW)) {
      return;
    }
    if (segment != searched || !candidates.filters.equals(searchedFor)) {
      searched = segment;
      searchedFor = List.copyOf(candidates.filters);
      found = find(segment);
    }
    if (found != null) {
      candidates.retain(found);
    }
  }

  /// @param hashes of all the keys that the filters let through
  void narrow(BufferedRows rows, long[] hashes, Candidates candidates) {
    RoaringBitmap matches = new RoaringBitmap();
    for (long hash : hashes) {
      rows.forEachWithKeyHash(
          key,
          hash,
          buffer,
          row -> {
            if (!candidates.marks.contains(row)) {
              matches.add(row);
            }
            return true;
          });
    }
    candidates.retain(matches);
  }

  private @Nullable RoaringBitmap find(Segment segment) {
    Candidates entries = new Candidates(0, segment.rows(), searchedFor);
    List<ColumnCursor> open = new ArrayList<>();
    IntFunction<ColumnCursor> cursors =
        id -> {
          open.add(opener.open(segment.columnInKeyOrder(id)));
          return open.getLast();
        };
    try {
      search.narrow(key, segment::columnInKeyOrder, cursors, entries);
      if (entries.filters.size() == searchedFor.size()
          || entries.count() > Math.max(ALWAYS_FETCHED, segment.rows() / SELECTIVE)) {
        return null;
      }
      open.add(opener.open(segment.column(HiddenColumns.KEY_ROW)));
      return rowsOf(entries.ranges, open.getLast());
    } finally {
      open.forEach(ColumnCursor::release);
    }
  }

  private RoaringBitmap rowsOf(RowRanges entries, ColumnCursor ordinals) {
    RoaringBitmap rows = new RoaringBitmap();
    for (int range = 0; range < entries.size(); range++) {
      for (int at = entries.start(range); at < entries.end(range); ) {
        int count =
            Math.min(Math.min(entries.end(range), ordinals.zoneEnd(at)) - at, Batch.MAX_ROWS);
        Vector read = ordinals.read(at, count, buffer);
        for (int i = 0; i < count; i++) {
          rows.add((int) read.get(i).asLong());
        }
        at += count;
      }
    }
    return rows;
  }
}
