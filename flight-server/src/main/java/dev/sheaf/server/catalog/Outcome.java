package dev.sheaf.server.catalog;

import dev.sheaf.exec.error.ErrorCode;

/// What came of an entry.
public sealed interface Outcome {
  /// The entry took effect.
  ///
  /// @param number the id of the write that it began, or the first number that it reserved
  record Applied(long number) implements Outcome {}

  /// A write with the entry's label had committed before. This one has been aborted.
  record Repeated() implements Outcome {}

  /// The entry did not fit the catalog. A write that it named has been aborted.
  record Refused(ErrorCode code, String message) implements Outcome {}
}
