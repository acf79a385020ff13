package dev.sheaf.exec.sort;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Merges spilled runs into longer ones, until so few are left that a morsel can hold a couple of
/// blocks from each. It is a source only in order to be run by many threads, and gives no rows.
final class RunReducer implements Source {
  private static final int LEAST_FAN_IN = 8;
  private static final int MOST_FAN_IN = 128;

  private final Runs runs;

  RunReducer(Runs runs) {
    this.runs = runs;
  }

  @Override
  public int parallelism() {
    return runs.hasSpilled() ? Integer.MAX_VALUE : 1;
  }

  @Override
  public Reader open() {
    if (!runs.hasSpilled()) {
      return () -> Pull.FINISHED;
    }
    long blocks = runs.workBytes() / SpilledRun.BLOCK_BYTES;
    return new Passes(Math.clamp(blocks / 2, LEAST_FAN_IN, MOST_FAN_IN));
  }

  /// A reader stops when it finds nothing to take. The last one to stop has thus seen every run.
  private final class Passes implements Reader {
    private final int fanIn;
    private @Nullable Merge merge;

    Passes(int fanIn) {
      this.fanIn = fanIn;
    }

    @Override
    public Pull next() {
      if (merge == null) {
        if (runs.makeRoomToMerge()) {
          return new Pull.Progress(0);
        }
        List<SortedRun> sources = runs.takeExcess(fanIn);
        if (sources.isEmpty()) {
          return Pull.FINISHED;
        }
        merge = new Merge(sources);
      }
      if (!merge.advance()) {
        merge = null;
      }
      return new Pull.Progress(0);
    }
  }

  private final class Merge {
    private final List<SortedRun> sources;
    private final Workspace workspace = Spill.childOf(runs.workspace());
    private final MergePlan plan;
    private final MorselMerger merger;
    private final SpilledRun merged;
    private int morsel;

    Merge(List<SortedRun> sources) {
      this.sources = sources;
      this.plan = runs.plan(sources, 0, workspace);
      this.merger = plan.newMerger(workspace);
      this.merged = runs.newSpilledRun(sources);
    }

    /// Merges a morsel, and returns whether there are more.
    boolean advance() {
      merger.collect(morsel++);
      merged.append(merger.merge());
      if (morsel < plan.morsels()) {
        return true;
      }
      workspace.memory().close();
      sources.forEach(SortedRun::release);
      runs.add(merged);
      return false;
    }
  }
}
