package dev.sheaf.server.catalog;

import dev.sheaf.exec.error.ErrorCode;

/// What came of an entry.
public sealed interface Outcome {
  /// The entry took effect.
  ///
  /// @param writeId the id of the write that the entry began, or [Entry#NO_WRITE]
  record Applied(long writeId) implements Outcome {}

  /// A write with the entry's label had committed before. This one has been aborted.
  record Repeated() implements Outcome {}

  /// The entry did not fit the catalog. A write that it named has been aborted.
  record Refused(ErrorCode code, String message) implements Outcome {}
}
