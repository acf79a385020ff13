package dev.sheaf.store.write;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.segment.WrittenSegment;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/// Sorts rows of one tablet and writes them as segments. Loads, flushes and compactions all end
/// here. Safe for many threads.
public final class TabletWriter {
  public static final int MAX_SEGMENT_ROWS = 1 << 22;

  /// Leaves room, in a file of 1 GB, for indexes and for values that do not compress.
  private static final long MAX_SEGMENT_BYTES = 640 << 20;

  /// What a write takes beside its rows: the sort, one sorted column, and that column's encoder.
  private static final int WORKING_BYTES_PER_ROW = RowSorter.BYTES_PER_ROW + 2 * Views.BYTES;

  /// Those who help with a segment's columns may take one part in this many of the budget.
  private static final int HELPERS_SHARE = 16;

  /// A value's tag and length, or the growth of a narrow number, in a copy of its row.
  private static final int ROW_COPY_BYTES_PER_VALUE = 9;

  private final SegmentStore store;
  private final TabletSchema schema;
  private final TabletSchema withCopies;
  private final Crew crew;
  private final Runnable checkpoint;

  /// A new segment.
  ///
  /// @param sources for each of its rows, the position in the batch that was written
  /// @param byKey the same positions in the order of the key; none if there is no key
  public record Written(SegmentInfo segment, RowSummary summary, int[] sources, int[] byKey) {}

  /// @param checkpoint runs before each column, and may wait, or stop the write by throwing
  public TabletWriter(SegmentStore store, TabletSchema schema, Crew crew, Runnable checkpoint) {
    this.crew = crew;
    this.store = store;
    this.schema = schema;
    this.withCopies = withCopies(schema);
    this.checkpoint = checkpoint;
  }

  /// Writes one segment, or several if the rows are too many for one. Sync the store's folder
  /// before committing them.
  ///
  /// @param rows at least one: the schema's columns, and perhaps more. Those that decide the order
  ///   of the rows are flat
  /// @param precedence of the rows that have one key, only the greatest in these columns is kept
  /// @param workspace gives the kernels and the budget; the memory taken is returned at once
  public List<Written> write(
      Batch rows, List<Integer> precedence, Supplier<SegmentId> ids, Workspace workspace) {
    List<Written> written = new ArrayList<>();
    write(rows, 0, precedence, ids, workspace, written);
    return written;
  }

  /// The memory that it takes to hold and write so many rows of so many bytes.
  public static long bytesToWrite(TabletSchema schema, int rows, long bytes) {
    long copy = bytes + (long) ROW_COPY_BYTES_PER_VALUE * schema.columns().size() * rows;
    return bytes + (long) WORKING_BYTES_PER_ROW * rows + (schema.rowCopy() ? copy : 0);
  }

  /// Whether a buffer is so near a segment's limits that a few more batches might split it.
  public static boolean isFull(int rows, long bytes) {
    return rows >= MAX_SEGMENT_ROWS / 16 * 15 || bytes >= MAX_SEGMENT_BYTES / 16 * 15;
  }

  /// The size of the rows with no encoding but their width.
  public static long plainBytes(Batch rows) {
    long bytes = 0;
    for (int i = 0; i < rows.columnCount(); i++) {
      Vector column = rows.column(i);
      bytes +=
          (long) rows.rows() * (column instanceof FlatVector flat ? flat.width() : Views.BYTES);
      bytes += Rows.stringBytes(column, Views.MAX_INLINE);
    }
    return bytes;
  }

  private void write(
      Batch rows,
      int offset,
      List<Integer> precedence,
      Supplier<SegmentId> ids,
      Workspace workspace,
      List<Written> written) {
    int count = rows.rows();
    long limit = schema.rowCopy() ? MAX_SEGMENT_BYTES / 2 : MAX_SEGMENT_BYTES;
    if (count > MAX_SEGMENT_ROWS || (count > 1 && plainBytes(rows) > limit)) {
      int half = count / 2;
      write(new SlicedBatch(rows, 0, half), offset, precedence, ids, workspace, written);
      Batch rest = new SlicedBatch(rows, half, count - half);
      write(rest, offset + half, precedence, ids, workspace, written);
      return;
    }
    try (MemoryScope memory = workspace.memory().budget().newScope()) {
      Workspace own = new Workspace(memory, workspace.kernels());
      SegmentRows sorted = new SegmentRows(schema, rows, precedence, own, checkpoint);
      long affordable =
          memory.budget().limit() / HELPERS_SHARE / ((long) WORKING_BYTES_PER_ROW * count);
      Crew writers = crew.atMost(count < Batch.MAX_ROWS ? 1 : 1 + affordable);
      WrittenSegment segment = store.write(ids.get(), withCopies, sorted, writers, own);
      written.add(
          new Written(
              segment.info(),
              segment.summary(),
              moved(sorted.sources(), offset),
              moved(sorted.byKey(), offset)));
    }
  }

  private static int[] moved(int[] positions, int offset) {
    return offset == 0 ? positions : Arrays.stream(positions).map(at -> at + offset).toArray();
  }

  /// With the further columns that [SegmentRows] has.
  private static TabletSchema withCopies(TabletSchema schema) {
    List<StoredColumn> columns = new ArrayList<>(schema.columns());
    if (!schema.isSortedByKey()) {
      for (StoredColumn column : schema.indexColumns()) {
        columns.add(StoredColumn.plain(HiddenColumns.inKeyOrder(column.id()), column.type()));
      }
      columns.add(StoredColumn.plain(HiddenColumns.KEY_ROW, DataType.INT));
    }
    if (schema.rowCopy()) {
      columns.add(StoredColumn.plain(HiddenColumns.ROW_COPY, DataType.VARBINARY));
    }
    return new TabletSchema(
        columns, schema.sortKey(), schema.compression(), schema.key(), schema.sequence(), false);
  }
}
