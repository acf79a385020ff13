package dev.sheaf.planner.session;

/// The optimizer's shortcuts. None changes an answer, and each has a setting that turns it off.
public enum Rewrite {
  CONSTANT_FOLDING,
  PREDICATE_PUSHDOWN,
  COLUMN_PRUNING,
  /// Compares a column, not a cast or a monotonic function of it, with a constant.
  COMPARISON_UNWRAPPING,
  /// Hands conditions on one column to the scan.
  SCAN_FILTERS,
  TOP_N,
  /// Lets a scan answer count, min and max from its statistics.
  SUMMARY_SCANS,
  /// Aggregates a column, not a widening cast of it.
  NARROW_AGGREGATES
}
