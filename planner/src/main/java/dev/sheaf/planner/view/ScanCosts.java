package dev.sheaf.planner.view;

import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.estimate.Statistics;
import dev.sheaf.planner.plan.Plan;
import java.util.List;

/// Weighs scans by the rows that they cannot skip.
record ScanCosts(Statistics statistics) {
  double of(List<Plan.Scan> scans) {
    return scans.stream().mapToDouble(this::of).sum();
  }

  /// What part of the rows that are read of a table lies in these of its partitions.
  double shareOf(List<Plan.Scan> scans, long tableId, List<Partition> some) {
    return some.isEmpty()
        ? 0
        : scans.stream()
            .filter(scan -> scan.table().id() == tableId)
            .mapToDouble(
                scan ->
                    rows(scan.table(), some)
                        / Math.max(1, rows(scan.table(), scan.tablets().partitions())))
            .sum();
  }

  private double of(Plan.Scan scan) {
    TableDefinition table = scan.table().definition();
    List<Partition> partitions = scan.tablets().partitions();
    double rows = rows(scan.table(), partitions);
    if (rows == 0 || scan.filters().isEmpty()) {
      return rows;
    }
    if (scan.isLookup()) {
      return 1;
    }
    List<ColumnFilter> seeks =
        scan.filters().stream()
            .filter(
                each ->
                    table.sortColumnIds().indexOf(each.columnId()) == 0
                        || table.hasBitmapIndex(each.columnId()))
            .toList();
    Plan seeking = new Plan.Scan(scan.table(), scan.tablets(), List.of(), seeks, List.of());
    Partition first = partitions.getFirst();
    double inBuckets = rows * scan.tablets().buckets(first).cardinality() / first.buckets();
    return seeks.isEmpty()
        ? inBuckets
        : Math.min(inBuckets, new Estimator(statistics, List.of(seeking)).rows(seeking));
  }

  private double rows(Table table, List<Partition> partitions) {
    return statistics
        .of(table)
        .map(known -> partitions.stream().mapToDouble(known::rows).sum())
        .orElse(0.0);
  }
}
