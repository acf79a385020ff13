package dev.sheaf.exec.sort;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/// Takes sorted runs from the threads of one pipeline, and is the source of their rows, in order,
/// for the next.
///
/// A morsel is merged by sorting its pieces again. They fit the cache, where a radix sort does less
/// for each row than a tournament between many runs.
final class RunMerger implements Source {
  private final List<DataType> types;
  private final List<SortKey> keys;
  private final RowWindow window;
  private final Workspace workspace;
  private final List<SortedRun> runs = new ArrayList<>();
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final Supplier<MergePlan> plan;

  RunMerger(List<DataType> types, List<SortKey> keys, RowWindow window, Workspace workspace) {
    this.types = types;
    this.keys = keys;
    this.window = window;
    this.workspace = workspace;
    this.plan = Suppliers.memoize(() -> new MergePlan(runs, types, keys, workspace));
  }

  synchronized void add(SortedRun run) {
    if (run.length() > 0) {
      runs.add(run);
    }
  }

  @Override
  public int parallelism() {
    return plan.get().morsels();
  }

  @Override
  public Reader open() {
    return new MorselReader(plan.get());
  }

  private final class MorselReader implements Reader {
    private final MergePlan morsels;
    private final ColumnsBuilder pieces = new ColumnsBuilder(types, workspace);
    private final SortedBatch sorted = new SortedBatch(keys, workspace);
    private Batch merged = Batch.of(0, List.of());
    private int morsel;
    private int next;
    private int end;

    MorselReader(MergePlan morsels) {
      this.morsels = morsels;
    }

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
      if (morsel >= morsels.morsels()) {
        return false;
      }
      int[] starts = morsels.starts(morsel);
      int[] ends = morsels.starts(morsel + 1);
      long rowsBefore = 0;
      int rows = 0;
      List<Batch> slices = new ArrayList<>();
      for (int run = 0; run < starts.length; run++) {
        rowsBefore += starts[run];
        rows += ends[run] - starts[run];
        if (starts[run] < ends[run]) {
          slices.add(new SlicedBatch(runs.get(run).rows(), starts[run], ends[run] - starts[run]));
        }
      }
      next = Math.clamp(window.offset() - rowsBefore, 0, rows);
      end = Math.clamp(window.end() - rowsBefore, 0, rows);
      if (next < end) {
        merged = merge(slices);
      }
      return rowsBefore < window.end();
    }

    private Batch merge(List<Batch> slices) {
      if (slices.size() == 1) {
        return slices.getFirst();
      }
      pieces.reset();
      slices.forEach(pieces::append);
      return sorted.sort(pieces.build());
    }
  }
}
