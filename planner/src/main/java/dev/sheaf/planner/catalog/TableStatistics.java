package dev.sheaf.planner.catalog;

/// What is known of a table's rows without reading any. No call takes more than microseconds.
///
/// A plan may run on a later version of the catalog than it was made from, so these figures may
/// choose between plans, but no answer may rest on them.
public interface TableStatistics {
  /// Exact in this version of the catalog.
  long rows();

  /// Exact in this version of the catalog.
  long rows(Partition partition);

  ColumnStatistics column(int columnId);
}
