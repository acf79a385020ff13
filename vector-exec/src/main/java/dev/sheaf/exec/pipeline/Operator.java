package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.vector.Batch;

/// Turns batches into batches as they stream by.
public interface Operator {
  /// The operator's state for one thread at a time. Calls do not overlap, but other instances may
  /// already be at work.
  Instance open();

  interface Instance {
    Step process(Batch input);

    /// Tells that further input comes from this morsel of this source, or from a later one.
    default void advanceTo(int source, long morsel) {}
  }

  /// An output may have no rows; it then goes no further.
  sealed interface Step {
    /// The input is used up.
    record NeedsInput(Batch output) implements Step {}

    /// There is more: call again with the same input.
    record MoreOutput(Batch output) implements Step {}

    /// No row that comes after this input, in the order of morsels, is wanted.
    record Finished(Batch output) implements Step {}

    Batch output();
  }
}
