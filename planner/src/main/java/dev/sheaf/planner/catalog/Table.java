package dev.sheaf.planner.catalog;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A table as one version of the catalog has it.
///
/// @param id given by the catalog, and never reused
/// @param database its name as it was created
/// @param asOf the time in the past at which it was like this, or null for the present
public record Table(
    long id,
    String database,
    TableDefinition definition,
    Partitions partitions,
    @Nullable Instant asOf) {
  public Table(long id, String database, TableDefinition definition, Partitions partitions) {
    this(id, database, definition, partitions, null);
  }

  public String qualifiedName() {
    return database + "." + definition.name();
  }
}
