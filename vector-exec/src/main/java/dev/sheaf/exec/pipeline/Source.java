package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.vector.Batch;
import java.util.concurrent.CompletableFuture;

/// Where a pipeline's batches come from. Its work is split into morsels, which its readers claim in
/// ascending order; that order is the order of its rows.
public interface Source {
  /// How many readers could be kept busy. Asked once, after the pipelines that this one waits for.
  int parallelism();

  /// A bound on [#parallelism], for a source whose pipeline starts before its turn has come. A low
  /// one spares a small query the writers of threads that would have nothing to do.
  default int parallelismAtMost() {
    return Integer.MAX_VALUE;
  }

  /// A reader for one thread at a time. All of a source's readers are opened before any is read.
  Reader open();

  /// How many of its rows it has dealt out, if it knows how many it has. Any thread may ask.
  default Completion completion() {
    return Completion.UNKNOWN;
  }

  interface Reader {
    /// Does a bounded amount of work: milliseconds, so that other queries get their turn.
    Pull next();

    /// Called once, however the pipeline ends.
    default void close() {}
  }

  sealed interface Pull {
    Pull FINISHED = new Finished();

    /// At least one row, at most [Batch#MAX_ROWS].
    record Rows(Batch batch, long morsel) implements Pull {}

    /// Work was done, but it gave no rows. The reader will return no morsel before this one.
    record Progress(long morsel) implements Pull {}

    record Blocked(CompletableFuture<?> until) implements Pull {}

    record Finished() implements Pull {}
  }
}
