package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.Names;
import org.pcollections.PSortedMap;

/// An external catalog, and the rights in it.
///
/// @param grants by the [Names#key] of a database, or under the empty name for all of them
public record Mount(CatalogDefinition definition, PSortedMap<String, Grants> grants) {
  Grants grantsIn(String database) {
    return grants.getOrDefault(Names.key(database), Grants.NONE);
  }

  Mount with(String database, Grants others) {
    return new Mount(
        definition,
        others.all().isEmpty()
            ? grants.minus(Names.key(database))
            : grants.plus(Names.key(database), others));
  }
}
