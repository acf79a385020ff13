package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.server.information.InformationSchema;
import org.jspecify.annotations.Nullable;

/// Finds what the writes that come without SQL name, and holds them to the rights that their SQL
/// would need.
record Destinations(ObservedCatalog catalog, SessionState session) {
  /// Its name as it was created.
  ///
  /// @param name null for the current one
  String database(@Nullable String name) {
    if (name == null && !session.catalog().isEmpty()) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "Catalog %s can only be queried; name a database of %s"
              .formatted(session.catalog(), CatalogView.NAME));
    }
    String wanted = name == null ? session.database() : name;
    return catalog.databaseNames().stream()
        .filter(known -> Names.same(known, wanted))
        .findFirst()
        .orElseThrow(() -> notFound("Database " + wanted));
  }

  boolean exists(String database, String table) {
    return catalog.table(database, table).isPresent();
  }

  /// A table to add rows to, after deleting all that it has if the write `overwrites`.
  Table writable(String database, String name, boolean overwrites) {
    if (InformationSchema.is(database) || catalog.view(database, name).isPresent()) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, database + "." + name + " is a view, and is read-only");
    }
    Table table =
        catalog.table(database, name).orElseThrow(() -> notFound("Table " + database + "." + name));
    catalog.rights().require(Privilege.INSERT, Securable.of(table));
    if (overwrites) {
      catalog.rights().require(Privilege.DELETE, Securable.of(table));
    }
    return table;
  }

  /// Fails unless the user may create a table.
  ///
  /// @param replaces whether it is to take the place of any that has its name
  /// @return whether it may do that, also to one that is made meanwhile
  boolean allowCreating(String database, String name, boolean replaces) {
    Rights rights = catalog.rights();
    rights.require(Privilege.CREATE, Securable.of(database));
    if (replaces && exists(database, name)) {
      rights.require(Privilege.DROP, Securable.of(database, name));
    }
    return replaces && rights.holds(Privilege.DROP, Securable.of(database, name));
  }

  private static SheafException notFound(String what) {
    return new SheafException(ErrorCode.NOT_FOUND, what + " does not exist");
  }
}
