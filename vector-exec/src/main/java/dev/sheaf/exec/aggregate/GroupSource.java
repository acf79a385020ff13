package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/// Merges the threads' tables of a [Grouping] and returns the groups, on all threads: each takes a
/// range of the arrays, or of the hashes, that no other touches.
final class GroupSource implements Source {
  private static final int SLOTS_PER_MORSEL = 8 * Batch.MAX_ROWS;
  private static final int ROWS_PER_MORSEL = 16_384;

  private final Grouping grouping;
  private final List<ArrayTable> arrays = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final AtomicInteger openReaders = new AtomicInteger();
  private int morsels;

  GroupSource(Grouping grouping) {
    this.grouping = grouping;
  }

  @Override
  public int parallelism() {
    if (grouping.keyTypes.isEmpty()) {
      // Without keys there is one group, even of no rows.
      grouping.grouper(0).add(Batch.of(0, List.of()), List.of(), List.of());
    }
    collectTables();
    long rows = runs.stream().mapToLong(Run::rows).sum();
    if (!arrays.isEmpty()) {
      morsels = Math.ceilDiv(arrays.getFirst().slots(), SLOTS_PER_MORSEL);
    } else if (rows > 0) {
      morsels = Integer.highestOneBit(Math.clamp(rows / ROWS_PER_MORSEL, 1, Run.PARTITIONS));
    }
    return morsels;
  }

  @Override
  public Reader open() {
    openReaders.incrementAndGet();
    return runs.isEmpty() ? new ArrayReader() : new RunReader();
  }

  /// If any thread has arrays, those that still hash have seen few rows, and join it.
  private void collectTables() {
    List<Grouper> groupers = grouping.groupers();
    groupers.forEach(Grouper::conform);
    Optional<Grouper> withArrays =
        groupers.stream().filter(each -> each.table() instanceof ArrayTable).findFirst();
    for (Grouper grouper : groupers) {
      switch (grouper.table()) {
        case ArrayTable table -> arrays.add(table);
        case HashTable _ when withArrays.isPresent() -> withArrays.get().absorb(grouper);
        case HashTable table -> runs.addAll(table.runs());
        case null -> {}
      }
    }
  }

  private final class ArrayReader implements Reader {
    private final Accumulators accumulators = grouping.newAccumulators();
    private final GroupBatch batch = new GroupBatch(grouping, accumulators);
    private final Selection all = new Selection(grouping.workspace.kernels());
    private final Selection more = new Selection(grouping.workspace.kernels());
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
        slot = morsel * SLOTS_PER_MORSEL;
        end = Math.min(arrays.getFirst().slots(), slot + SLOTS_PER_MORSEL);
      }
      int from = slot;
      slot += Batch.MAX_ROWS;
      ArrayTable first = arrays.getFirst();
      first.occupied(from, all);
      for (ArrayTable other : arrays.subList(1, arrays.size())) {
        other.occupied(from, more);
        if (accumulators.size() > 0) {
          Groups groups = batch.list(from, more);
          accumulators.merge(first.states(), groups, other.states(), groups);
        }
        Bits.or(all.mask(), more.mask(), all.rows());
        all.update(all.rows());
      }
      if (all.isEmpty()) {
        return new Pull.Progress(morsel);
      }
      batch.show(first, from, all);
      return new Pull.Rows(batch, morsel);
    }

    @Override
    public void close() {
      if (openReaders.decrementAndGet() == 0) {
        arrays.forEach(ArrayTable::release);
      }
    }
  }

  private final class RunReader implements Reader {
    private final KeyFormat format = requireNonNull(grouping.format());
    private final Accumulators accumulators = grouping.newAccumulators();
    private final GroupBatch batch = new GroupBatch(grouping, accumulators);
    private final Slots merged = new Slots(format, accumulators.words(), grouping.workspace);
    private final Buffer found = grouping.workspace.newBuffer();
    private final Groups inOrder =
        Groups.consecutive(grouping.workspace.newBuffer(), 0, largestPiece());
    private int morsel;
    private int slot;

    @Override
    public Pull next() {
      if (slot >= merged.capacity()) {
        morsel = nextMorsel.getAndIncrement();
        if (morsel >= morsels) {
          return Pull.FINISHED;
        }
        int partitions = Run.PARTITIONS / morsels;
        merge(morsel * partitions, (morsel + 1) * partitions);
        slot = 0;
      }
      int count = Math.min(Batch.MAX_ROWS, merged.capacity() - slot);
      Groups groups = merged.occupied(slot, count, found);
      slot += count;
      if (groups.count() == 0) {
        return new Pull.Progress(morsel);
      }
      batch.show(format, merged, merged.row(0), groups);
      return new Pull.Rows(batch, morsel);
    }

    @Override
    public void close() {
      merged.release();
      if (openReaders.decrementAndGet() == 0) {
        runs.forEach(Run::release);
      }
    }

    private int largestPiece() {
      return Math.min(Batch.MAX_ROWS, runs.stream().mapToInt(Run::rows).max().orElseThrow());
    }

    private void merge(int firstPartition, int endPartition) {
      long rows = 0;
      for (Run run : runs) {
        rows += run.start(endPartition) - run.start(firstPartition);
      }
      merged.clear(rows, Integer.numberOfTrailingZeros(morsels));
      States into = merged.statesOf(merged.row(0));
      for (Run run : runs) {
        int end = run.start(endPartition);
        for (int from = run.start(firstPartition); from < end; from += inOrder.count()) {
          Groups targets = Groups.reserve(found, Math.min(inOrder.count(), end - from));
          merged.lookUp(run.row(from), merged.rowBytes(), targets, null);
          accumulators.merge(into, targets, merged.statesOf(run.row(from)), inOrder);
        }
      }
    }
  }
}
