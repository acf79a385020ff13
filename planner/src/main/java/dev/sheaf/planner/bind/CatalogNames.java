package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.syntax.Name;
import java.util.List;
import java.util.Optional;

/// Resolves the names of databases and tables.
record CatalogNames(CatalogView catalog, String currentDatabase) {
  /// The database's own name out of `[catalog.]database`, whether or not it exists.
  Name databasePart(List<Name> name) {
    if (name.size() > 2) {
      throw name.getFirst()
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "The name has too many parts");
    }
    Name first = name.getFirst();
    if (name.size() == 2 && !isOwnCatalog(first)) {
      throw first
          .location()
          .error(
              ErrorCode.NOT_FOUND,
              "There is no catalog %s; the only one is %s",
              first.text(),
              CatalogView.NAME);
    }
    return name.getLast();
  }

  static boolean isOwnCatalog(Name name) {
    return name.is(CatalogView.NAME) || name.is("internal");
  }

  /// An empty name means the current database.
  Optional<String> findDatabase(List<Name> name) {
    String wanted = name.isEmpty() ? currentDatabase : databasePart(name).text();
    return catalog.databaseNames().stream().filter(known -> Names.same(known, wanted)).findFirst();
  }

  String database(List<Name> name) {
    Optional<String> database = findDatabase(name);
    if (database.isPresent()) {
      return database.get();
    }
    if (name.isEmpty()) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "The current database, " + currentDatabase + ", no longer exists; USE another");
    }
    String wanted = name.getLast().text();
    throw name.getLast()
        .location()
        .error(
            ErrorCode.NOT_FOUND,
            "There is no database %s%s",
            wanted,
            Names.suggest(wanted, catalog.databaseNames()));
  }

  Table table(List<Name> name) {
    String database = database(qualifier(name));
    String wanted = name.getLast().text();
    return catalog
        .table(database, wanted)
        .orElseThrow(
            () ->
                name.getLast()
                    .location()
                    .error(
                        ErrorCode.NOT_FOUND,
                        "There is no table %s.%s%s",
                        database,
                        wanted,
                        Names.suggest(wanted, catalog.tableNames(database))));
  }

  static List<Name> qualifier(List<Name> name) {
    return name.subList(0, name.size() - 1);
  }

  /// The name of something that is about to be created.
  static String checked(String name, String what) {
    if (name.isEmpty() || name.length() > Names.MAX_LENGTH) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "The name of a %s has 1 to %d characters, not %d"
              .formatted(what, Names.MAX_LENGTH, name.length()));
    }
    return name;
  }
}
