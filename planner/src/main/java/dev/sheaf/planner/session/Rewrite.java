package dev.sheaf.planner.session;

/// The optimizer's shortcuts. None changes an answer, and each has a setting that turns it off.
public enum Rewrite {
  CONSTANT_FOLDING,
  /// Reads the fresh rows of a materialized view in the place of its tables.
  MATERIALIZED_VIEW_REWRITE,
  /// Takes what all the operands of an OR demand out of it, and makes lists of its equalities.
  CONDITION_SIMPLIFICATION,
  PREDICATE_PUSHDOWN,
  /// Filters a join's inputs by what its equalities and ORs imply for them.
  PREDICATE_INFERENCE,
  /// Makes outer joins inner, and joins that mark rows semi or anti, where a filter allows.
  JOIN_SIMPLIFICATION,
  /// Drops a join that adds no row, and no column that is read.
  JOIN_ELIMINATION,
  EMPTY_INPUT_REMOVAL,
  /// Does not hold the rows of a CTE that is just a table's columns.
  SHARED_TABLE_INLINING,
  /// Chooses the order of joins, and the side of each that is held in memory, by cost.
  JOIN_ORDERING,
  /// Lets scans skip the rows whose keys a join above them will not find.
  JOIN_FILTERS,
  /// Reads only those rows of a large scalar subquery that a few outer rows can match.
  SEMI_JOIN_REDUCTION,
  /// Aggregates in part below joins, unions and grouping sets.
  AGGREGATE_PUSHDOWN,
  /// Computes once an aggregation that a query has several times.
  AGGREGATE_SHARING,
  /// Takes a limit or a top N through unions, outer joins and other limits.
  LIMIT_PUSHDOWN,
  /// Computes windows that order rows alike over one sort.
  WINDOW_MERGING,
  /// Sorts only the rows of a partition that a filter on their ranking may pass.
  WINDOW_LIMITS,
  /// Computes aggregates over whole partitions of a table by grouping and joining, with no sort.
  WINDOW_TOTALS,
  COLUMN_PRUNING,
  /// Reads only the fields of a struct that are used, or only the lengths of arrays and maps.
  COLUMN_PARTS,
  /// Compares a column, not a cast or a monotonic function of it, with a constant.
  COMPARISON_UNWRAPPING,
  /// Hands conditions on one column to the scan.
  SCAN_FILTERS,
  TOP_N,
  /// Lets a scan answer count, min and max from its statistics.
  SUMMARY_SCANS,
  /// Aggregates a column, not a widening cast of it.
  NARROW_AGGREGATES,
  /// Does not group by a key that is a function of other keys.
  DEPENDENT_KEYS,
  /// Computes sums of a column plus constants from one sum and one count.
  SHIFTED_SUMS
}
