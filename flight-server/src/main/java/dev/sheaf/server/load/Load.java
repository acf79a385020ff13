package dev.sheaf.server.load;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.SpilledLongs;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.statistics.RowSummary;
import dev.sheaf.store.write.TabletWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/// One running load: it writes the tablets that are due, and speaks to the transaction.
final class Load {
  /// Larger rows are not even offered for a log entry.
  private static final long SMALL_BYTES = 1 << 20;

  private final LoadTarget target;
  private final TabletBuffers buffers;
  private final SegmentStore store;
  private final Supplier<TabletWriter> writer;
  private final LoadTransaction transaction;
  private final LongConsumer rowsTaken;
  private final Workspace workspace;
  private final List<LoadResult.NewPart> parts = new ArrayList<>();
  private boolean hasFiles;
  private RowSummary summary = RowSummary.EMPTY;

  Load(
      LoadTarget target,
      TabletBuffers buffers,
      SegmentStore store,
      LoadTransaction transaction,
      LongConsumer rowsTaken,
      Crew crew,
      Workspace workspace) {
    this.rowsTaken = rowsTaken;
    this.target = target;
    this.buffers = buffers;
    this.store = store;
    this.writer = Suppliers.memoize(() -> new TabletWriter(store, target.schema(), crew, () -> {}));
    this.transaction = transaction;
    this.workspace = workspace;
  }

  synchronized Partitions createPartitions(List<PartitionDefinition> wanted) {
    return transaction.createPartitions(wanted);
  }

  /// Takes the next task, and does it if it is a write.
  TabletBuffers.Task writeNext() {
    TabletBuffers.Task task = buffers.nextTask();
    if (task instanceof TabletBuffers.Task.Write write) {
      Batch rows = write.rows().build();
      for (TabletWriter.Written written :
          writer.get().write(rows, target.precedence(), this::nextSegmentId, workspace)) {
        Part part = new Part.Stored(written.segment());
        record(
            new LoadResult.NewPart(write.tablet(), part, spillOrder(rows, written.byKey())),
            written.summary());
      }
      buffers.written(write);
    }
    return task;
  }

  /// Decides, once every row is routed, whether this is a small write.
  ///
  /// @return how many tablets remain to be written
  synchronized int endInput() {
    return !hasFiles && keepInMemory(buffers.contents()) ? 0 : buffers.markAllDue();
  }

  synchronized void finish() {
    if (hasFiles) {
      store.syncFolder();
    }
    transaction.stage(new LoadResult(parts, summary));
    rowsTaken.accept(summary.rows());
  }

  private boolean keepInMemory(Map<Tablet, Batch> tablets) {
    VectorBuffer scratch = workspace.newVectorBuffer();
    List<LoadResult.NewPart> copies = new ArrayList<>();
    long plainBytes = 0;
    long bytes = 0;
    long heldBytes = 0;
    for (Map.Entry<Tablet, Batch> tablet : tablets.entrySet()) {
      Batch rows = tablet.getValue();
      plainBytes += TabletWriter.plainBytes(rows);
      if (plainBytes > SMALL_BYTES) {
        return false;
      }
      BufferedRows copy = BufferedRows.copyOf(target.schema(), rows, scratch);
      bytes += copy.bytes();
      heldBytes += copy.heldBytes();
      Function<Workspace, IntToLongFunction> order =
          target.schema().hasKey() ? _ -> orderOf(rows)::getLong : Load::asStored;
      copies.add(new LoadResult.NewPart(tablet.getKey(), new Part.Buffered(copy), order));
    }
    if (!tablets.isEmpty() && !transaction.admits(bytes, heldBytes)) {
      return false;
    }
    parts.addAll(copies);
    for (Batch rows : tablets.values()) {
      summary = summary.merge(RowSummary.of(target.schema(), rows, workspace));
    }
    return true;
  }

  /// It is needed only where segments turn out to share a key.
  private Function<Workspace, IntToLongFunction> spillOrder(Batch rows, int[] byKey) {
    if (!target.schema().hasKey()) {
      return Load::asStored;
    }
    try (MemoryScope memory = workspace.memory().newChild()) {
      Workspace own = new Workspace(memory, workspace.kernels());
      IntegerVector order =
          (IntegerVector) own.newVectorBuffer().gather(orderOf(rows), byKey, byKey.length);
      SpilledLongs spilled = new SpilledLongs(order, memory.spillFile(), own.newVectorBuffer());
      return reader -> spilled.newReader(reader.newBuffer());
    }
  }

  private static IntegerVector orderOf(Batch rows) {
    return (IntegerVector) rows.column(rows.columnCount() - 1);
  }

  private synchronized SegmentId nextSegmentId() {
    hasFiles = true;
    return transaction.nextSegmentId();
  }

  private synchronized void record(LoadResult.NewPart part, RowSummary written) {
    parts.add(part);
    summary = summary.merge(written);
    transaction.wrote(part.part().bytes());
  }

  private static IntToLongFunction asStored(Workspace unused) {
    return row -> row;
  }
}
