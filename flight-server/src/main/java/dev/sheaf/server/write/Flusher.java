package dev.sheaf.server.write;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.load.TabletWriter;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.segment.WrittenSegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/// Moves buffered rows to segments, a table at a time. Writes go on meanwhile.
public final class Flusher {
  private final Committer committer;
  private final SegmentStore store;
  private final MemoryBudget budget;
  private final BufferQuota quota;
  private final long ageNanos;

  /// When each table was first seen with its present buffers.
  private final Map<Long, Long> unflushedSince = new HashMap<>();

  public Flusher(
      Committer committer,
      SegmentStore store,
      MemoryBudget budget,
      BufferQuota quota,
      WriteOptions options) {
    this.committer = committer;
    this.store = store;
    this.budget = budget;
    this.quota = quota;
    this.ageNanos = options.flushAge().toNanos();
  }

  /// Flushes every row that the table had when this was called.
  ///
  /// @param checkpoint runs before each segment, and stops the flush by throwing
  public synchronized void flush(long tableId, Runnable checkpoint) {
    TableState table = committer.catalog().tables().get(tableId);
    unflushedSince.remove(tableId);
    if (table == null || table.unflushed().isEmpty()) {
      return;
    }
    TableDefinition definition = table.table().definition();
    TabletWriter writer = new TabletWriter(store, definition);
    try (Registration write =
        new Registration(committer, new Entry.BeginWrite(committer.node(), tableId))) {
      AtomicInteger ordinals = new AtomicInteger();
      Supplier<SegmentId> ids = () -> new SegmentId(write.id(), ordinals.getAndIncrement());
      List<Entry.Flushed> flushed = new ArrayList<>();
      for (TabletId tablet : table.unflushed()) {
        for (Rowset rowset : table.rowsets(tablet)) {
          if (rowset instanceof Rowset.Buffered(long first, long last, BufferedRows rows)) {
            checkpoint.run();
            flushed.add(
                new Entry.Flushed(tablet, first, last, write(rows, definition, writer, ids)));
          }
        }
      }
      writer.syncFolder();
      committer.commit(
          new Entry.Flush(
              write.id(), tableId, table.layoutEpoch(), List.of(committer.node()), flushed));
    }
    quota.releaseUnused();
  }

  /// The tables whose buffers are large or old.
  synchronized List<Long> dueTables() {
    Catalog catalog = committer.catalog();
    quota.releaseUnused();
    unflushedSince.keySet().retainAll(catalog.tables().keySet());
    long now = System.nanoTime();
    List<Long> due = new ArrayList<>();
    for (TableState table : catalog.tables().values()) {
      if (!table.unflushed().isEmpty()) {
        long since = unflushedSince.computeIfAbsent(table.table().id(), _ -> now);
        if (now - since >= ageNanos || quota.isFilling(catalog, table)) {
          due.add(table.table().id());
        }
      }
    }
    return due;
  }

  private List<SegmentInfo> write(
      BufferedRows rows, TableDefinition table, TabletWriter writer, Supplier<SegmentId> ids) {
    try (MemoryScope memory = budget.newScope()) {
      Workspace workspace = new Workspace(memory, Kernels.SIMD);
      VectorBuffer chunk = workspace.newVectorBuffer();
      List<Vector> columns = new ArrayList<>();
      for (ColumnDefinition column : table.columns()) {
        VectorBuilder values = new VectorBuilder(column.type().physical(), workspace);
        for (int from = 0; from < rows.rows(); from += Batch.MAX_ROWS) {
          values.append(
              rows.read(column.id(), from, Math.min(Batch.MAX_ROWS, rows.rows() - from), chunk));
        }
        columns.add(values.build());
      }
      return writer.write(Batch.of(rows.rows(), columns), ids, workspace).stream()
          .map(WrittenSegment::info)
          .toList();
    }
  }
}
