package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.vector.Batch;
import java.util.concurrent.CompletableFuture;

/// Where a pipeline's batches end. Each thread has a writer of its own; whatever merging is left is
/// best done in parallel by the source of a later pipeline.
public interface Sink {
  /// A writer for one thread at a time. All of a pipeline's writers are opened before any is used.
  Writer open();

  /// Called once, after every writer has finished. Not called if the query fails.
  default void finish() {}

  interface Writer {
    /// Tells that all further batches belong to this morsel or a later one.
    default void advanceTo(long morsel) {}

    /// False once no further input is wanted. It stops a thread that has no batch to push.
    default boolean wantsInput() {
      return true;
    }

    /// Always takes the whole batch.
    Push push(Batch batch);

    /// Called once, after the last batch. Not called if the query fails.
    default void finish() {}
  }

  sealed interface Push {
    Push NEEDS_INPUT = new NeedsInput();
    Push FINISHED = new Finished();

    record NeedsInput() implements Push {}

    /// The batch was taken, but the next one must wait.
    record Blocked(CompletableFuture<?> until) implements Push {}

    /// No further input is wanted.
    record Finished() implements Push {}
  }
}
