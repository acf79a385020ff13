package dev.sheaf.server.load;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.WrittenSegment;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One running load: it writes the tablets that are due, and speaks to the transaction.
final class Load {
  /// The most that a write may carry in its log entry.
  private static final long SMALL_BYTES = 1 << 20;

  private final TabletBuffers buffers;
  private final TabletWriter writer;
  private final LoadTransaction transaction;
  private final Workspace workspace;
  private final Map<Tablet, List<SegmentInfo>> segments = new LinkedHashMap<>();
  private long writeId;
  private int segmentCount;
  private RowSummary summary = RowSummary.EMPTY;
  private @Nullable LoadResult smallResult;

  Load(
      TabletBuffers buffers,
      TabletWriter writer,
      LoadTransaction transaction,
      Workspace workspace) {
    this.buffers = buffers;
    this.writer = writer;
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
      record(write.tablet(), writer.write(rows, this::nextSegmentId, workspace));
      buffers.written(write);
    }
    return task;
  }

  /// Decides, once every row is routed, whether this is a small write.
  ///
  /// @return how many tablets remain to be written
  synchronized int endInput() {
    if (segmentCount == 0) {
      Map<Tablet, Batch> rows = buffers.contents();
      if (rows.isEmpty() || (fitsLogEntry(rows.values()) && transaction.takeRows(rows))) {
        smallResult = new LoadResult.SmallRows(rows);
        return 0;
      }
    }
    return buffers.markAllDue();
  }

  synchronized void finish() {
    if (smallResult != null) {
      transaction.stage(smallResult);
    } else {
      writer.syncFolder();
      transaction.stage(new LoadResult.Segments(segments, summary));
    }
  }

  private static boolean fitsLogEntry(Collection<Batch> tablets) {
    long bytes = 0;
    for (Batch rows : tablets) {
      bytes += TabletWriter.plainBytes(rows);
      if (bytes > SMALL_BYTES) {
        return false;
      }
    }
    return true;
  }

  private synchronized SegmentId nextSegmentId() {
    if (segmentCount == 0) {
      writeId = transaction.writeId();
    }
    return new SegmentId(writeId, segmentCount++);
  }

  private synchronized void record(Tablet tablet, List<WrittenSegment> written) {
    for (WrittenSegment segment : written) {
      segments.computeIfAbsent(tablet, _ -> new ArrayList<>()).add(segment.info());
      summary = summary.merge(segment.summary());
    }
  }
}
