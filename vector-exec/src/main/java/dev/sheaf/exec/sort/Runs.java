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
import java.util.ArrayList;
import java.util.List;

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
  private final List<SortedRun> runs = new ArrayList<>();

  /// The runs before this one are on disk, or on their way.
  private int nextToSpill;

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
    return plan(List.copyOf(runs), groupKeys, spill.workspace());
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
    if (run.length() > 0) {
      runs.add(run);
    }
  }

  /// Spills one run at most, so that no call is long. There is a call for each batch.
  void spillIfDue() {
    int index;
    MemoryRun run;
    synchronized (this) {
      if (nextToSpill == runs.size() || !spill.isDue()) {
        return;
      }
      index = nextToSpill++;
      run = (MemoryRun) runs.get(index);
    }
    SpilledRun spilled = newSpilledRun(List.of(run));
    spilled.append(run.rows());
    run.release();
    synchronized (this) {
      runs.set(index, spilled);
    }
  }

  synchronized boolean hasSpilled() {
    return nextToSpill > 0;
  }

  /// Removes the oldest spilled runs whose merger would bring their number nearer to `most`.
  synchronized List<SortedRun> takeExcess(int most) {
    List<SortedRun> spilled = runs.stream().filter(SpilledRun.class::isInstance).toList();
    if (spilled.size() <= most) {
      return List.of();
    }
    List<SortedRun> taken = spilled.subList(0, Math.min(most, spilled.size() - most + 1));
    runs.removeIf(run -> run instanceof SpilledRun && taken.contains(run));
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
