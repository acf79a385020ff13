package dev.sheaf.server.load;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.pipeline.Signal;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.write.TabletWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The rows of a load that wait to be written, by tablet, and the choice of which to write next.
///
/// All of the load's threads append to the same buffers, so that a tablet gets few, large segments.
/// Half of the load's share of memory is for rows that wait, and half for those being written.
final class TabletBuffers {
  /// What an all but empty column costs: its objects and smallest blocks.
  private static final int COLUMN_OVERHEAD_BYTES = 2 << 10;

  /// A tablet that got nothing from this many batches is taken to be complete, as those of
  /// yesterday are in input that is ordered by time.
  private static final int IDLE_BATCHES = 64;

  /// An idle tablet is written before a busy one, unless that is this many times as large.
  private static final int IDLE_PREFERENCE = 8;

  private final TabletSchema schema;
  private final List<DataType> types;
  private final RepeatedStrings strings;
  private final LoadMemory.Share share;
  private final Workspace workspace;
  private final Map<Tablet, Slot> slots = new LinkedHashMap<>();
  private final Queue<Slot> due = new ConcurrentLinkedQueue<>();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final Signal writeEnded = new Signal();
  private long writingBytes;
  private volatile long halfShare;
  private volatile long batches;

  /// One tablet's place. Its own lock guards changes, and is taken after that of the buffers.
  static final class Slot {
    private final Tablet tablet;
    private @Nullable TabletRows rows;
    private boolean isDue;
    private volatile long bytes;
    private volatile long lastBatch;

    private Slot(Tablet tablet) {
      this.tablet = tablet;
    }

    private long bytesToWrite(TabletSchema schema) {
      return rows == null ? 0 : TabletWriter.bytesToWrite(schema, rows.rows(), bytes);
    }
  }

  sealed interface Task {
    Task NONE = new None();

    record None() implements Task {}

    /// Rows that are now the caller's to write, and then to hand to [#written].
    record Write(Tablet tablet, TabletRows rows, long bytes) implements Task {}

    /// A write is due, but the memory for it is taken by others.
    record Wait(CompletableFuture<?> until) implements Task {}
  }

  TabletBuffers(
      LoadTarget target, RepeatedStrings strings, LoadMemory.Share share, Workspace workspace) {
    this.strings = strings;
    this.schema = target.schema();
    this.types = target.types();
    this.share = share;
    this.workspace = workspace;
  }

  synchronized Slot slot(Tablet tablet) {
    return slots.computeIfAbsent(tablet, Slot::new);
  }

  /// Comes before the appends of each batch.
  synchronized void startBatch() {
    batches = batches + 1;
    updateShare();
  }

  void append(Slot slot, Batch batch) {
    synchronized (slot) {
      if (slot.rows == null) {
        slot.rows = new TabletRows(types, batch, strings, workspace);
      }
      slot.rows.append(batch);
      long bytes = slot.rows.heldBytes() + (long) COLUMN_OVERHEAD_BYTES * types.size();
      if (bytes != slot.bytes) {
        waitingBytes.addAndGet(bytes - slot.bytes);
        slot.bytes = bytes;
      }
      slot.lastBatch = batches;
      // At least two writes fit their half of the share, so even one tablet keeps two cores busy.
      if (slot.bytesToWrite(schema) >= halfShare / 2
          || TabletWriter.isFull(slot.rows.rows(), bytes)) {
        markDue(slot);
      }
    }
  }

  /// Whether [#nextTask] has anything to say. It takes no lock.
  boolean isWriteDue() {
    return !due.isEmpty() || waitingBytes.get() > halfShare;
  }

  /// Makes every tablet due, the largest first, so that the threads finish together.
  ///
  /// @return how many there are
  synchronized int markAllDue() {
    slots.values().stream()
        .sorted(Comparator.comparingLong((Slot slot) -> slot.bytes).reversed())
        .forEach(this::markDue);
    return due.size();
  }

  synchronized Task nextTask() {
    if (due.isEmpty() && waitingBytes.get() > halfShare) {
      slots.values().stream().max(Comparator.comparingLong(this::urgency)).ifPresent(this::markDue);
    }
    Slot slot = due.peek();
    if (slot == null) {
      return Task.NONE;
    }
    synchronized (slot) {
      long bytes = slot.bytesToWrite(schema);
      if (writingBytes > 0 && writingBytes + bytes > halfShare) {
        return new Task.Wait(writeEnded.next());
      }
      Task write = new Task.Write(slot.tablet, requireNonNull(slot.rows), bytes);
      due.remove();
      writingBytes += bytes;
      waitingBytes.addAndGet(-slot.bytes);
      slot.rows = null;
      slot.bytes = 0;
      slot.isDue = false;
      return write;
    }
  }

  synchronized void written(Task.Write write) {
    write.rows().release();
    writingBytes -= write.bytes();
    updateShare();
    writeEnded.raise();
  }

  /// The rows that wait. Not to be called while threads still append.
  synchronized Map<Tablet, Batch> contents() {
    Map<Tablet, Batch> contents = new LinkedHashMap<>();
    for (Slot slot : slots.values()) {
      if (slot.rows != null) {
        contents.put(slot.tablet, slot.rows.build());
      }
    }
    return contents;
  }

  private void updateShare() {

    long held = waitingBytes.get() + writingBytes;
    halfShare = Math.min(share.update(held), workspace.memory().allowanceUnderCap()) / 2;
  }

  private long urgency(Slot slot) {
    return batches - slot.lastBatch > IDLE_BATCHES ? IDLE_PREFERENCE * slot.bytes : slot.bytes;
  }

  private void markDue(Slot slot) {
    synchronized (slot) {
      if (slot.rows != null && !slot.isDue) {
        slot.isDue = true;
        due.add(slot);
      }
    }
  }
}
