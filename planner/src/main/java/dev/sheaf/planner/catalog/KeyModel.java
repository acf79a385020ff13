package dev.sheaf.planner.catalog;

/// What a table does with rows that have the same key.
public enum KeyModel {
  /// Keeps them all.
  DUPLICATE,
  /// Makes one row of them, by each column's [ColumnMerge].
  AGGREGATE,
  /// Keeps the latest.
  UNIQUE,
  /// Keeps the latest, but a write that leaves columns out does not change those.
  PRIMARY;

  public boolean hasUniqueKeys() {
    return this != DUPLICATE;
  }

  public boolean replacesRows() {
    return this == UNIQUE || this == PRIMARY;
  }
}
