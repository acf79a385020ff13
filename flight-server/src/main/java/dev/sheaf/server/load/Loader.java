package dev.sheaf.server.load;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.segment.SegmentStore;
import java.util.concurrent.atomic.LongAdder;

/// A node's write path: route rows to tablets, buffer them, sort them and encode them as segments.
/// All of its loads share one part of the memory budget.
public final class Loader {
  private final SegmentStore store;
  private final LoadMemory memory;

  private final LongAdder rowsTaken = new LongAdder();

  public Loader(SegmentStore store, MemoryBudget budget) {
    this.store = store;
    this.memory = new LoadMemory(budget.limit());
  }

  /// By all loads that have got as far as their commit.
  public long rowsTaken() {
    return rowsTaken.sum();
  }

  /// Ends `rows` in the pipelines of a load. When they have run, the transaction has been handed
  /// the result.
  ///
  /// @param rows as `target` takes them, already cast and checked
  /// @param crew shares the columns of a segment among threads that have nothing else to do
  public void add(
      Flow rows, LoadTarget target, LoadTransaction transaction, Crew crew, Workspace workspace) {
    LoadMemory.Share share = memory.join();
    workspace.memory().onClose(share::close);
    RepeatedStrings strings = new RepeatedStrings(target.schema(), workspace);
    TabletBuffers buffers = new TabletBuffers(target, strings, share, workspace);
    Load load = new Load(target, buffers, store, transaction, rowsTaken::add, crew, workspace);
    Profile profile = new Profile();
    Pipeline routing =
        rows.into(new RoutingSink(target, load, buffers, strings, workspace), profile);
    LastWrites last = new LastWrites(load);
    rows.graph().from(last.source(), profile, routing).into(last.sink(), profile);
  }
}
