package dev.sheaf.exec.sort;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/// The source of a window of the rows of sorted runs, in morsels that ascend with the keys.
final class RunMerger implements Source {
  private final RowWindow window;
  private final Workspace workspace;
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final Supplier<MergePlan> plan;

  RunMerger(Runs runs, RowWindow window) {
    this.window = window;
    this.workspace = runs.workspace();
    this.plan = Suppliers.memoize(() -> runs.plan(0));
  }

  @Override
  public int parallelism() {
    return plan.get().morsels();
  }

  @Override
  public Reader open() {
    return new MorselReader();
  }

  private final class MorselReader implements Reader {
    private final MorselMerger merger = plan.get().newMerger(workspace);
    private Batch merged = Batch.of(0, List.of());
    private int morsel;
    private int next;
    private int end;

    @Override
    public Pull next() {
      if (next == end && !claimMorsel()) {
        return Pull.FINISHED;
      }
      int rows = Math.min(end - next, Batch.MAX_ROWS);
      next += rows;
      return rows == 0
          ? new Pull.Progress(morsel)
          : new Pull.Rows(new SlicedBatch(merged, next - rows, rows), morsel);
    }

    private boolean claimMorsel() {
      morsel = nextMorsel.getAndIncrement();
      if (morsel >= plan.get().morsels()) {
        return false;
      }
      int rows = merger.collect(morsel);
      next = Math.clamp(window.offset() - merger.rowsBefore(), 0, rows);
      end = Math.clamp(window.end() - merger.rowsBefore(), 0, rows);
      if (next < end) {
        merged = merger.merge();
      }
      return merger.rowsBefore() < window.end();
    }
  }
}
