package dev.sheaf.planner.catalog;

import java.util.List;

/// What a SHOW may ask of the node, beyond the definitions of tables.
public sealed interface Report {
  record OfPartitions(Table table) implements Report {}

  record OfTablets(Table table, List<Partition> partitions) implements Report {}

  record OfReplicas(Table table, List<Partition> partitions) implements Report {}

  record OfDistribution(Table table, List<Partition> partitions) implements Report {}

  record OfBackends() implements Report {}

  record OfFrontends() implements Report {}

  record OfTablet(long id) implements Report {}

  /// A node of the tree that leads from `/dbs` down to a tablet's rowsets.
  record OfPath(String path) implements Report {}

  record OfDatabaseSize(String database) implements Report {}

  record OfTableSize(Table table) implements Report {}

  record OfMaterializedViews(String database) implements Report {}

  record OfRecycleBin() implements Report {}

  record OfLoads(String database) implements Report {}

  /// Those of one user or role, or with an empty name those of all.
  record OfGrants(String account) implements Report {}

  record OfAccounts(boolean ofRoles) implements Report {}

  record OfWorkloadGroups() implements Report {}

  record OfProcesses() implements Report {}

  record OfBackups(Address folder) implements Report {}

  /// The rows that a load, which is named by its label or its id, found bad.
  record OfRejectedRows(String load) implements Report {}
}
