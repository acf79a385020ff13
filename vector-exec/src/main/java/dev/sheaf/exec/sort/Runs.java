package dev.sheaf.exec.sort;

import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/// The first half of a sort. As a sink, it has each thread sort its rows into runs of bounded size,
/// and moves the oldest runs to disk for as long as a spill is due.
public final class Runs implements Sink {
  /// Ends a pipeline whose source only does work.
  public static final Sink NOWHERE = () -> _ -> Push.NEEDS_INPUT;

  private static final int RUN_ROWS = 1 << 19;
  private static final long MOST_WORK_BYTES = 32 << 20;

  /// Sorting or merging some rows takes several times their size, on every core.
  private static final int WORK_PARTS = 8 * Runtime.getRuntime().availableProcessors();

  private final List<DataType> types;
  private final List<SortKey> keys;
  private final long limit;
  private final Spill spill;
  private final Deque<SortedRun> onDisk = new ArrayDeque<>();
  private final Deque<MemoryRun> inMemory = new ArrayDeque<>();

  /// Makes a sink with no runs.
  ///
  /// @param limit no row after this many in sort order is wanted
  public Runs(List<DataType> types, List<SortKey> keys, long limit, Spill spill) {
    this.types = types;
    this.keys = keys;
    this.limit = limit;
    this.spill = spill;
  }

  /// The size of the rows that a thread should sort or merge at a time. It may be zero.
  public long workBytes() {
    return Math.min(MOST_WORK_BYTES, spill.allowance() / WORK_PARTS);
  }

  /// Ends `input` in `sink`, which fills these runs, and returns the pipeline after which they are
  /// ready for [#plan].
  public Pipeline fill(Flow input, Sink sink, Profile profile) {
    Pipeline sorting = input.into(sink, profile);
    return input.graph().from(new RunReducer(this), profile, sorting).into(NOWHERE, profile);
  }

  /// Cuts the runs into morsels.
  ///
  /// @param groupKeys rows that tie in this many leading keys share a morsel, unless they are more
  ///   than one holds; with none, all rows are one group
  public synchronized MergePlan plan(int groupKeys) {
    return plan(all(), groupKeys, spill.workspace());
  }

  /// Gives up the runs, once every morsel has been copied.
  public synchronized void release() {
    all().forEach(SortedRun::release);
  }

  private List<SortedRun> all() {
    return Stream.concat(onDisk.stream(), inMemory.stream()).toList();
  }

  MergePlan plan(List<SortedRun> some, int groupKeys, Workspace workspace) {
    return new MergePlan(some, types, keys, groupKeys, workBytes(), workspace);
  }

  @Override
  public Writer open() {
    return new RunWriter();
  }

  Workspace workspace() {
    return spill.workspace();
  }

  SpilledRun newSpilledRun(List<SortedRun> sources) {
    return new SpilledRun(sources, types, keys, spill);
  }

  synchronized void add(SortedRun run) {
    switch (run) {
      case SpilledRun spilled -> onDisk.add(spilled);
      case MemoryRun empty when empty.length() == 0 -> empty.release();
      case MemoryRun memory -> inMemory.add(memory);
    }
  }

  /// Spills one run at most, so that no call is long. There is a call for each batch.
  void spillIfDue() {
    spillOldestFor(0);
  }

  /// Spills a run if less than half of the allowance is left for the merge, and returns whether it
  /// did.
  boolean makeRoomToMerge() {
    return spillOldestFor(spill.allowance() / 2);
  }

  private boolean spillOldestFor(long neededBytes) {
    MemoryRun run;
    synchronized (this) {
      if (inMemory.isEmpty() || !spill.isDue(neededBytes)) {
        return false;
      }
      run = inMemory.remove();
    }
    SpilledRun spilled = newSpilledRun(List.of(run));
    spilled.append(run.rows());
    run.release();
    add(spilled);
    return true;
  }

  synchronized boolean hasSpilled() {
    return !onDisk.isEmpty();
  }

  /// Removes the oldest spilled runs whose merger would bring their number nearer to `most`.
  synchronized List<SortedRun> takeExcess(int most) {
    List<SortedRun> taken = new ArrayList<>();
    if (onDisk.size() > most) {
      while (taken.size() < most && onDisk.size() >= most) {
        taken.add(onDisk.remove());
      }
    }
    return taken;
  }

  private final class RunWriter implements Writer {
    private final ColumnsBuilder unsorted = new ColumnsBuilder(types, workspace());
    private final RowSorter sorter = new RowSorter(keys, workspace());

    @Override
    public Push push(Batch batch) {
      unsorted.append(batch);
      long bytes = unsorted.heldBytes() + (long) RowSorter.BYTES_PER_ROW * unsorted.rows();
      if (unsorted.rows() >= RUN_ROWS || bytes >= workBytes()) {
        finishRun();
      }
      spillIfDue();
      return Push.NEEDS_INPUT;
    }

    @Override
    public void finish() {
      finishRun();
      sorter.release();
    }

    private void finishRun() {
      add(MemoryRun.of(unsorted.build(), limit, sorter, workspace()));
      unsorted.release();
    }
  }
}
