package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Names;
import org.pcollections.PSortedMap;

/// A database, and the names of its tables.
///
/// @param tableIds by the [Names#key] of each table's name
public record Database(long id, String name, PSortedMap<String, Long> tableIds) {
  Database with(String table, long tableId) {
    return new Database(id, name, tableIds.plus(Names.key(table), tableId));
  }

  Database without(String table) {
    return new Database(id, name, tableIds.minus(Names.key(table)));
  }
}
