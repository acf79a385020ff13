package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Merges the threads' tables of a [Grouping] and returns the groups, on all threads: each takes a
/// range of the arrays, or of the hashes, that no other touches.
final class GroupSource implements Source {
  private static final int SLOTS_PER_MORSEL = 8 * Batch.MAX_ROWS;
  private static final int ROWS_PER_MORSEL = 4096;

  /// A few groups may be much work if their states grow, so a morsel has about this much of those.
  private static final long BYTES_PER_MORSEL = 1 << 20;

  private final Grouping grouping;
  private final List<GroupTable> tables = new ArrayList<>();
  private final List<ArrayTable> arrays = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final AtomicInteger openReaders = new AtomicInteger();
  private List<OrderedTable.Chunk> chunks = List.of();
  private @Nullable Source spilled;
  private int slotsPerMorsel;
  private int morsels;

  GroupSource(Grouping grouping) {
    this.grouping = grouping;
  }

  @Override
  public int parallelism() {
    if (grouping.keyTypes.isEmpty()) {
      // Without keys there is one group, even of no rows.
      grouping.grouper(0).find(List.of(), 0);
    }
    PartitionedFile file = grouping.spilled();
    if (file != null) {
      grouping.groupers().forEach(Grouper::settle);
      spilled = new SpilledSource(grouping, file);
      return spilled.parallelism();
    }
    collectTables();
    grouping.complete();
    long blobMorsels = 1;
    if (grouping.grouper(0).accumulators().grows()) {
      blobMorsels +=
          tables.stream().mapToLong(table -> table.memory().heldBytes()).sum() / BYTES_PER_MORSEL;
    }
    if (!chunks.isEmpty()) {
      morsels = chunks.size();
    } else if (!arrays.isEmpty()) {
      int slots = arrays.getFirst().slots();
      slotsPerMorsel = Math.clamp(Math.ceilDiv(slots, blobMorsels), 1, SLOTS_PER_MORSEL);
      morsels = Math.ceilDiv(slots, slotsPerMorsel);
    } else if (!runs.isEmpty()) {
      long wanted =
          Math.max(runs.stream().mapToLong(Run::rows).sum() / ROWS_PER_MORSEL, blobMorsels);
      morsels = Integer.highestOneBit(Math.clamp(wanted, 1, Run.PARTITIONS));
    }
    return morsels;
  }

  @Override
  public Reader open() {
    if (spilled != null) {
      return spilled.open();
    }
    openReaders.incrementAndGet();
    if (!chunks.isEmpty()) {
      return new ChunkReader();
    }
    return runs.isEmpty() ? new ArrayReader() : new RunReader();
  }

  /// If any thread has arrays, those that have none have seen few rows, and join it.
  private void collectTables() {
    List<Grouper> groupers = grouping.groupers();
    groupers.forEach(Grouper::conform);
    if (joinOrdered(groupers)) {
      return;
    }
    grouping.giveUpOrder();
    groupers.forEach(Grouper::conform);
    Optional<Grouper> withArrays =
        groupers.stream().filter(each -> each.table() instanceof ArrayTable).findFirst();
    for (Grouper grouper : groupers) {
      switch (grouper.table()) {
        case ArrayTable table -> arrays.add(table);
        case HashTable _ when withArrays.isPresent() -> withArrays.get().absorb(grouper);
        case HashTable table -> runs.addAll(table.runs());
        case OrderedTable _ -> throw new IllegalStateException("The order was given up");
        case null -> {}
      }
      GroupTable table = grouper.table();
      if (table != null) {
        tables.add(table);
      }
    }
  }

  private boolean joinOrdered(List<Grouper> groupers) {
    List<OrderedTable> ordered = new ArrayList<>();
    for (Grouper grouper : groupers) {
      if (grouper.table() instanceof OrderedTable table) {
        ordered.add(table);
      } else if (grouper.table() != null) {
        return false;
      }
    }
    List<OrderedTable.Chunk> joined =
        ordered.isEmpty() ? null : OrderedTable.join(ordered, groupers.getFirst().accumulators());
    if (joined != null) {
      chunks = joined;
      tables.addAll(ordered);
    }
    return joined != null;
  }

  private abstract class MergingReader implements Reader {
    final Workspace workspace = Spill.childOf(grouping.workspace);
    final Accumulators accumulators = grouping.newAccumulators(workspace);
    final GroupBatch batch = new GroupBatch(grouping, accumulators, workspace);

    /// For what merging adds to the groups that are being returned.
    final Blobs blobs = new Blobs(workspace.memory());

    @Override
    public void close() {
      workspace.memory().close();
      if (openReaders.decrementAndGet() == 0) {
        tables.forEach(table -> table.memory().close());
      }
    }
  }

  private final class ChunkReader extends MergingReader {
    private final Buffer listed = workspace.newBuffer();
    private @Nullable Buffer shown;

    @Override
    public Pull next() {
      if (shown != null) {
        shown.release();
        blobs.reset();
      }
      int morsel = nextMorsel.getAndIncrement();
      if (morsel >= morsels) {
        return Pull.FINISHED;
      }
      OrderedTable.Chunk chunk = chunks.get(morsel);
      shown = chunk.memory();
      Groups groups = Groups.consecutive(listed, chunk.first(), chunk.end() - chunk.first());
      batch.show(requireNonNull(grouping.format()), chunk.states().growingIn(blobs), groups);
      return new Pull.Rows(batch, morsel);
    }
  }

  private final class ArrayReader extends MergingReader {
    private final Selection all = new Selection(workspace.kernels());
    private final Selection more = new Selection(workspace.kernels());
    private int morsel;
    private int slot;
    private int end;

    @Override
    public Pull next() {
      if (slot >= end) {
        morsel = nextMorsel.getAndIncrement();
        if (morsel >= morsels) {
          return Pull.FINISHED;
        }
        slot = morsel * slotsPerMorsel;
        end = Math.min(arrays.getFirst().slots(), slot + slotsPerMorsel);
      }
      int from = slot;
      int count = Math.min(Batch.MAX_ROWS, end - from);
      slot += count;
      blobs.reset();
      ArrayTable first = arrays.getFirst();
      States merged = first.states().growingIn(blobs);
      first.occupied(from, count, all);
      for (ArrayTable other : arrays.subList(1, arrays.size())) {
        other.occupied(from, count, more);
        if (accumulators.size() > 0) {
          Groups groups = batch.list(from, more);
          accumulators.merge(merged, groups, other.states(), groups);
        }
        Bits.or(all.mask(), more.mask(), all.rows());
        all.update(all.rows());
      }
      if (all.isEmpty()) {
        return new Pull.Progress(morsel);
      }
      batch.show(first.format(), merged, from, all);
      return new Pull.Rows(batch, morsel);
    }
  }

  private final class RunReader extends MergingReader {
    private final KeyFormat format = requireNonNull(grouping.format());
    private final IndexedRows merged =
        new IndexedRows(format, accumulators.words(), blobs, workspace);
    private final Buffer found = workspace.newBuffer();
    private final Buffer repeats = workspace.newBuffer();
    private final Groups inOrder = Groups.consecutive(workspace.newBuffer(), 0, largestBatch());
    private int morsel;
    private int shown;

    @Override
    public Pull next() {
      if (shown == merged.size()) {
        morsel = nextMorsel.getAndIncrement();
        if (morsel >= morsels) {
          return Pull.FINISHED;
        }
        int partitions = Run.PARTITIONS / morsels;
        merge(morsel * partitions, (morsel + 1) * partitions);
        shown = 0;
      }
      int count = Math.min(Batch.MAX_ROWS, merged.size() - shown);
      if (count == 0) {
        return new Pull.Progress(morsel);
      }
      batch.show(format, merged.statesOf(merged.row(shown)), new Groups(inOrder.address(), count));
      shown += count;
      return new Pull.Rows(batch, morsel);
    }

    private int largestBatch() {
      return (int) Math.min(Batch.MAX_ROWS, runs.stream().mapToLong(Run::rows).sum());
    }

    private void merge(int firstPartition, int endPartition) {
      long rows = 0;
      for (Run run : runs) {
        rows += run.rows(firstPartition, endPartition);
      }
      blobs.reset();
      merged.clear(rows);
      States into = merged.statesOf(merged.row(0));
      for (Run run : runs) {
        run.take(
            firstPartition,
            endPartition,
            piece -> {
              Groups targets = Groups.reserve(found, piece.rows());
              Groups sources = Groups.reserve(repeats, piece.rows());
              int count = merged.absorb(piece.address(), targets, sources);
              if (count > 0) {
                accumulators.merge(
                    into,
                    new Groups(targets.address(), count),
                    merged.statesOf(piece.address()),
                    new Groups(sources.address(), count));
              }
            });
      }
    }
  }
}
