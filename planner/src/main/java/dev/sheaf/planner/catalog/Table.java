package dev.sheaf.planner.catalog;

/// A table as one version of the catalog has it.
///
/// @param id given by the catalog, and never reused
/// @param database its name as it was created
public record Table(long id, String database, TableDefinition definition, Partitions partitions) {
  public String qualifiedName() {
    return database + "." + definition.name();
  }
}
