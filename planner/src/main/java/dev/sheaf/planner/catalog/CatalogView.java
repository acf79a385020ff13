package dev.sheaf.planner.catalog;

import java.util.List;
import java.util.Optional;

/// One version of the catalog, as far as planning needs it. Names are matched by [Names#key], and
/// returned as they were created.
public interface CatalogView {
  /// The name of the catalog that holds Sheaf's own databases.
  String NAME = "default_catalog";

  List<String> databaseNames();

  /// Empty if there is no such database.
  List<String> tableNames(String database);

  Optional<Table> table(String database, String name);

  PartitionStatistics statistics(Table table, Partition partition);

  /// What SHOW PARTITIONS reports, where `bytes` is the size of the segments.
  record PartitionStatistics(long version, long rows, long bytes) {}
}
