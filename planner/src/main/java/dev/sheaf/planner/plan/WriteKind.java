package dev.sheaf.planner.plan;

import java.util.Set;

/// What a write does about the rows that its table has.
public sealed interface WriteKind {
  WriteKind ADD = new Add(Set.of());

  /// Nothing, but for those that have the keys of its own.
  ///
  /// @param omitted the ids of the columns that keep their values in those
  record Add(Set<Integer> omitted) implements WriteKind {}

  /// Deletes them all: in the partitions that it is limited to, or only in those that get rows.
  record Overwrite(boolean onlyWritten) implements WriteKind {}

  /// Deletes those that it names. Its rows have two more columns: the id of a row to delete, or
  /// NULL, and whether the rest is a row to write.
  ///
  /// @param inserts whether it may write a row that is not a changed one
  /// @param allowsRepeats whether it may name a row twice
  record Change(boolean inserts, boolean allowsRepeats) implements WriteKind {}
}
