package dev.sheaf.planner.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// One version of the catalog, as far as planning needs it. Names are matched by [Names#key], and
/// returned as they were created.
public interface CatalogView {
  /// The name of the catalog that holds Sheaf's own databases.
  String NAME = "default_catalog";

  String MAIN_DATABASE = "main";

  /// The read-only database whose tables describe the others. It is among [#databaseNames].
  String INFORMATION_SCHEMA = "information_schema";

  List<String> databaseNames();

  /// Stored and system tables, but no views. Empty if there is no such database.
  List<String> tableNames(String database);

  Optional<Table> table(String database, String name);

  /// Empty if there is no such database. No view has the name of one of its tables.
  default List<String> viewNames(String database) {
    return List.of();
  }

  default Optional<View> view(String database, String name) {
    return Optional.empty();
  }

  /// A table of [#INFORMATION_SCHEMA], which [#table] does not find.
  default Optional<ExternalTable> systemTable(String database, String name) {
    return Optional.empty();
  }

  /// In the order of their names.
  default List<CatalogDefinition> externalCatalogs() {
    return List.of();
  }

  /// One of [#externalCatalogs], with all that it has, whoever may see that.
  default ExternalCatalog connect(CatalogDefinition external) {
    throw new IllegalArgumentException("There is no catalog " + external);
  }

  /// Empty if the catalog keeps none.
  default Optional<TableStatistics> statistics(Table table) {
    return Optional.empty();
  }

  /// Empty on a node that runs alone.
  default Optional<Locations> locations() {
    return Optional.empty();
  }

  /// Those of the user whose sight this is. It has nothing that they may not see.
  default Rights rights() {
    return Rights.OF_ROOT;
  }

  /// Those of the session's user, also inside a view.
  default Rights caller() {
    return rights();
  }

  /// That of the session's latest statement that read or wrote rows, or empty.
  default String lastQueryId() {
    return "";
  }

  /// Hears that the plan will show names or figures which the session's user may not see.
  default void conceal() {}

  /// The same version, in the sight of a view's owner.
  default CatalogView seenBy(long ownerId) {
    return this;
  }

  /// A table of the present as it was at a time in the past.
  ///
  /// @throws SheafException if its history does not reach that far
  Table asOf(Table table, Instant time);

  ExternalTable report(Report report);
}
