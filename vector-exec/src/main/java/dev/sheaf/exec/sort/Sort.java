package dev.sheaf.exec.sort;

import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// ORDER BY on all cores. Each thread sorts its rows into runs of bounded size, and a second
/// pipeline merges the runs in parallel, into morsels that ascend with the keys.
public final class Sort implements Sink {
  private static final int RUN_ROWS = 1 << 19;
  private static final long RUN_BYTES = 32 << 20;

  /// The rows that a thread has yet to sort take no more of a small budget than one part in this.
  private static final int BUDGET_PARTS = 64;

  private final List<DataType> types;
  private final List<SortKey> keys;
  private final Workspace workspace;
  private final RunMerger merger;
  private final long runBytes;

  private Sort(List<DataType> types, List<SortKey> keys, RunMerger merger, Workspace workspace) {
    this.types = types;
    this.keys = keys;
    this.workspace = workspace;
    this.merger = merger;
    this.runBytes = Math.min(RUN_BYTES, workspace.memory().budget().limit() / BUDGET_PARTS);
  }

  /// Ends `input`, and continues with a window of its rows in order. Ties come in any order.
  public static Flow add(
      Flow input,
      List<DataType> types,
      List<SortKey> keys,
      RowWindow window,
      Workspace workspace,
      Profile profile) {
    RunMerger merger = new RunMerger(types, keys, window, workspace);
    Pipeline sorting = input.into(new Sort(types, keys, merger, workspace), profile);
    return input.graph().from(merger, profile, sorting);
  }

  @Override
  public Writer open() {
    return new RunWriter();
  }

  private final class RunWriter implements Writer {
    private final ColumnsBuilder unsorted = new ColumnsBuilder(types, workspace);
    private final RowSorter sorter = new RowSorter(keys, workspace);

    @Override
    public Push push(Batch batch) {
      unsorted.append(batch);
      if (unsorted.rows() >= RUN_ROWS || unsorted.heldBytes() >= runBytes) {
        finishRun();
      }
      return Push.NEEDS_INPUT;
    }

    @Override
    public void finish() {
      finishRun();
      sorter.release();
    }

    private void finishRun() {
      merger.add(SortedRun.of(unsorted.build(), unsorted.rows(), sorter, workspace));
      unsorted.release();
    }
  }
}
