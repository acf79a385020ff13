package dev.sheaf.server.load;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.segment.WrittenSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Sorts rows of one tablet by their table's sort key, and writes them as segments. Loads and
/// flushes both end here. Safe for many threads.
public final class TabletWriter {
  private static final int MAX_SEGMENT_ROWS = 1 << 22;

  /// Leaves room, in a file of 1 GB, for indexes and for values that do not compress.
  private static final long MAX_SEGMENT_BYTES = 640 << 20;

  /// What a write takes beside its rows: the sort, one sorted column, and that column's encoder.
  static final int WORKING_BYTES_PER_ROW = RowSorter.BYTES_PER_ROW + 2 * Views.BYTES;

  private final SegmentStore store;
  private final TabletSchema schema;
  private final List<SortKey> keys;

  public TabletWriter(SegmentStore store, TableDefinition table) {
    this.store = store;
    this.schema = schemaOf(table);
    this.keys =
        table.sortColumnIds().stream().map(table::position).map(SortKey::ascending).toList();
  }

  /// Writes one segment, or several if the rows are too many for one. Call [#syncFolder] before
  /// committing them.
  ///
  /// @param rows at least one, with the table's columns
  /// @param workspace gives the kernels and the budget; the memory taken is returned at once
  public List<WrittenSegment> write(Batch rows, Supplier<SegmentId> ids, Workspace workspace) {
    int count = rows.rows();
    if (count > MAX_SEGMENT_ROWS || (count > 1 && plainBytes(rows) > MAX_SEGMENT_BYTES)) {
      return Stream.of(
              new SlicedBatch(rows, 0, count / 2),
              new SlicedBatch(rows, count / 2, count - count / 2))
          .flatMap(half -> write(half, ids, workspace).stream())
          .toList();
    }
    try (MemoryScope memory = workspace.memory().budget().newScope()) {
      Workspace own = new Workspace(memory, workspace.kernels());
      int[] order = new RowSorter(keys, own).sort(rows, count);
      Batch sorted = order == null ? rows : new ColumnByColumn(rows, order, own.newVectorBuffer());
      return List.of(store.write(ids.get(), schema, sorted, own));
    }
  }

  /// The store is done with each column before it asks for the next, so one buffer serves for all.
  private record ColumnByColumn(Batch unsorted, int[] order, VectorBuffer buffer) implements Batch {
    @Override
    public int rows() {
      return unsorted.rows();
    }

    @Override
    public int columnCount() {
      return unsorted.columnCount();
    }

    @Override
    public Vector column(int index) {
      return buffer.gather(unsorted.column(index), order, rows());
    }
  }

  public void syncFolder() {
    store.syncFolder();
  }

  /// Whether a buffer is so near a segment's limits that a few more batches might split it.
  static boolean isFull(int rows, long bytes) {
    return rows >= MAX_SEGMENT_ROWS / 16 * 15 || bytes >= MAX_SEGMENT_BYTES / 16 * 15;
  }

  /// The size of the rows with no encoding but their width.
  static long plainBytes(Batch rows) {
    long bytes = 0;
    for (int i = 0; i < rows.columnCount(); i++) {
      Vector column = rows.column(i);
      bytes +=
          (long) rows.rows() * (column instanceof FlatVector flat ? flat.width() : Views.BYTES);
      if (column instanceof BytesVector strings) {
        for (int row = 0; row < strings.length(); row++) {
          int length = Views.length(strings.view(row));
          bytes += length > Views.MAX_INLINE ? length : 0;
        }
      }
    }
    return bytes;
  }

  public static TabletSchema schemaOf(TableDefinition table) {
    List<StoredColumn> columns = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      int id = column.id();
      columns.add(
          new StoredColumn(id, column.type(), table.hasBitmapIndex(id), table.hasBloomFilter(id)));
    }
    return new TabletSchema(
        columns, table.sortColumnIds(), Compression.valueOf(table.compression().name()));
  }
}
