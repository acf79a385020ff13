package dev.sheaf.store.keys;

import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.order.KeyColumns;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.scan.SortedRows;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentColumn;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Finds the live rows of a part that have any of some sorted, distinct keys. For one thread.
final class KeyMatcher {
  private final SegmentStore store;
  private final RowHashes hasher;
  private final TabletSchema schema;
  private final List<Integer> indexIds;
  private final List<Integer> key;
  private final SortedRows reader;
  private final LazyColumns buffered;
  private final VectorBuffer scratch;

  interface Listener {
    /// The key at `position` is that of the part's `row`, whose [TabletSchema#indexColumns] are at
    /// `at` in `entries`.
    void found(int position, int row, Batch entries, int at);
  }

  KeyMatcher(SegmentStore store, TabletSchema schema, SortedRows reader, Workspace workspace) {
    this.store = store;
    this.hasher = new RowHashes(workspace.kernels());
    this.schema = schema;
    this.indexIds = schema.indexColumns().stream().map(StoredColumn::id).toList();
    this.key = IntStream.range(0, schema.key().size()).boxed().toList();
    this.reader = reader;
    this.buffered = new LazyColumns(workspace);
    this.scratch = workspace.newVectorBuffer();
  }

  /// The columns of a segment's key index, and then its rows if those are in another order.
  List<SegmentColumn> indexOf(Segment segment) {
    List<SegmentColumn> columns = new ArrayList<>();
    indexIds.forEach(id -> columns.add(segment.columnInKeyOrder(id)));
    if (segment.has(HiddenColumns.KEY_ROW)) {
      columns.add(segment.column(HiddenColumns.KEY_ROW));
    }
    return columns;
  }

  /// The same columns of up to a batch of buffered rows.
  Batch read(BufferedRows rows, int from, int count) {
    buffered.reset(indexIds.size());
    LazyColumns.Producer producer =
        (column, into) -> rows.read(indexIds.get(column), from, count, into);
    return new LazyBatch(count, indexIds.size(), column -> buffered.get(column, producer));
  }

  /// The row of the entry at `at` in `entries`, which start with the segment's entry `first`.
  int rowOf(Batch entries, int first, int at) {
    return entries.columnCount() == indexIds.size()
        ? first + at
        : (int) ((IntegerVector) entries.column(indexIds.size())).getLong(at);
  }

  /// Whether the part can have keys from `low` to `high`, going by their first column.
  boolean mayHold(Part part, Value low, Value high) {
    if (!(part instanceof Part.Stored stored)) {
      return true;
    }
    ZoneMap zone = store.open(stored.segment()).column(schema.key().getFirst()).zoneMap();
    return low.compareTo(zone.max()) <= 0 && (zone.nulls() > 0 || zone.min().compareTo(high) <= 0);
  }

  /// @param keys starts with the key's columns
  void match(Batch keys, Part part, Listener listener) {
    Vector first = keys.column(0);
    if (mayHold(part, first.get(0), first.get(keys.rows() - 1))) {
      switch (part) {
        case Part.Stored stored -> matchSorted(keys, stored, listener);
        case Part.Buffered rows -> matchHashed(keys, rows, listener);
      }
    }
  }

  /// Merges the keys with the index, and reads only the blocks of it that they fall in.
  private void matchSorted(Batch keys, Part.Stored part, Listener listener) {
    KeyColumns wanted = new KeyColumns(keys, key);
    int rows = part.rows();
    reader.moveTo(indexOf(store.open(part.segment())), rows);
    for (int position = 0, entry = 0; position < keys.rows() && entry < rows; ) {
      entry = reader.skipTo(wanted.valuesAt(position), entry);
      int blockEnd = (entry / PrefixIndex.STRIDE + 1) * PrefixIndex.STRIDE;
      Batch entries = reader.read(entry, Math.min(rows, blockEnd));
      KeyColumns stored = new KeyColumns(entries, key);
      for (int at = 0, end = entries.rows(), count = keys.rows(); at < end && position < count; ) {
        int order = wanted.compare(position, stored, at);
        if (order < 0) {
          position = wanted.gallop(position, count, stored, at);
        } else if (order > 0) {
          at = stored.gallop(at, end, wanted, position);
        } else {
          int row = rowOf(entries, entry, at);
          if (!part.marks().contains(row)) {
            listener.found(position, row, entries, at);
          }
          position++;
          at++;
        }
      }
      entry += entries.rows();
    }
  }

  private void matchHashed(Batch keys, Part.Buffered part, Listener listener) {
    KeyColumns wanted = new KeyColumns(keys, key);
    long[] hashes = hasher.of(keys, key);
    for (int index = 0; index < keys.rows(); index++) {
      int position = index;
      part.buffer()
          .forEachWithKeyHash(
              schema.key(),
              hashes[position],
              scratch,
              row -> {
                if (part.marks().contains(row)) {
                  return true;
                }
                Batch entry = read(part.buffer(), row, 1);
                boolean same = wanted.compare(position, new KeyColumns(entry, key), 0) == 0;
                if (same) {
                  listener.found(position, row, entry, 0);
                }
                return !same;
              });
    }
  }
}
