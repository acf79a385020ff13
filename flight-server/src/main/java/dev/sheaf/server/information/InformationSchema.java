package dev.sheaf.server.information;

import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Database;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The read-only database that describes the others, with MySQL's tables and columns.
public final class InformationSchema {
  static final String CHARACTER_SET = "utf8mb4";

  /// Strings compare by their bytes and are never padded.
  static final String COLLATION = "utf8mb4_0900_bin";

  static final String ENGINE = "Sheaf";

  private static final SortedMap<String, SystemTable<?>> TABLES = new TreeMap<>();

  static {
    Stream.of(RelationTables.all(), StorageTables.all(), ServerTables.all())
        .flatMap(List::stream)
        .forEach(table -> TABLES.put(table.name(), table));
  }

  private InformationSchema() {}

  public static boolean is(String database) {
    return Names.same(database, CatalogView.INFORMATION_SCHEMA);
  }

  /// The catalog's databases and this one, in order.
  public static List<String> databaseNames(Catalog catalog) {
    return Stream.concat(
            catalog.databaseNames().stream(), Stream.of(CatalogView.INFORMATION_SCHEMA))
        .sorted(Comparator.comparing(Names::key))
        .toList();
  }

  /// In order.
  public static List<String> tableNames() {
    return List.copyOf(TABLES.keySet());
  }

  public static Optional<ExternalTable> table(String name, Surroundings surroundings) {
    return Optional.ofNullable(TABLES.get(Names.key(name))).map(table -> table.in(surroundings));
  }

  /// A database's tables and views in order of name, or none if there is no such database.
  public static List<Listing> listings(Catalog catalog, String database) {
    Stream<Listing> listings =
        is(database)
            ? TABLES.values().stream()
                .map(table -> new Listing.OfSystem(table.name(), table.fields()))
            : catalog.database(database).stream().flatMap(found -> listings(catalog, found));
    return listings.sorted(Comparator.comparing(listing -> Names.key(listing.name()))).toList();
  }

  private static Stream<Listing> listings(Catalog catalog, Database database) {
    return Stream.concat(
        database.tableIds().values().stream()
            .map(id -> new Listing.OfTable(catalog.tableState(id).orElseThrow())),
        database.views().values().stream().map(Listing.OfView::new));
  }
}
