package dev.sheaf.planner.catalog;

import java.util.List;
import java.util.function.Predicate;

/// What a SHOW may ask of the node, beyond the definitions of tables.
public sealed interface Report {
  record OfPartitions(Table table) implements Report {}

  record OfTablets(Table table, List<Partition> partitions) implements Report {}

  record OfReplicas(Table table, List<Partition> partitions) implements Report {}

  record OfDistribution(Table table, List<Partition> partitions) implements Report {}

  record OfSkew(Table table, List<Partition> partitions) implements Report {}

  /// What is worth changing about a table.
  ///
  /// @param isValid whether the user could run a statement
  record OfAdvice(Table table, Predicate<String> isValid) implements Report {}

  record OfQueries() implements Report {}

  record OfProfile(String queryId) implements Report {}

  record OfBackends() implements Report {}

  record OfFrontends() implements Report {}

  record OfTablet(long id) implements Report {}

  /// A node of the tree that leads from `/dbs` down to a segment's columns.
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
