package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Resolves the names of Sheaf's own databases and tables.
record CatalogNames(CatalogView catalog, String externalCatalog, String currentDatabase) {
  /// The database's own name out of `[catalog.]database`, whether or not it exists.
  Name databasePart(List<Name> name) {
    if (name.size() > 2) {
      throw name.getFirst()
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "The name has too many parts");
    }
    requireOwnCatalog(name.subList(0, name.size() - 1));
    return name.getLast();
  }

  /// An empty name means the current catalog.
  private void requireOwnCatalog(List<Name> name) {
    new ExternalNames(catalog, externalCatalog, currentDatabase)
        .catalog(name)
        .ifPresent(
            external -> {
              throw new SheafException(
                  ErrorCode.NOT_SUPPORTED,
                  "Catalog %s can only be queried; this statement is for %s"
                      .formatted(external.name(), CatalogView.NAME));
            });
  }

  static boolean isOwnCatalog(Name name) {
    return name.is(CatalogView.NAME) || name.is("internal");
  }

  /// An empty name means the current database.
  Optional<String> findDatabase(List<Name> name) {
    String wanted = asWritten(name);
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
          catalog.rights().isAdmin()
              ? "The current database, " + currentDatabase + ", no longer exists; USE another"
              : "You have no right in the current database, " + currentDatabase + "; USE another");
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

  /// That of a table or a view, whether or not it exists.
  String databaseAsWritten(List<Name> relation) {
    return asWritten(qualifier(relation));
  }

  private String asWritten(List<Name> database) {
    if (database.isEmpty()) {
      requireOwnCatalog(database);
      return currentDatabase;
    }
    return databasePart(database).text();
  }

  /// Something that exists, and that rights can be held on.
  Securable securable(Statement.Level level, List<Name> name) {
    return switch (level) {
      case CATALOG -> {
        name.forEach(each -> requireOwnCatalog(List.of(each)));
        yield Securable.EVERYTHING;
      }
      case DATABASE -> Securable.of(writableDatabase(name));
      case RELATION -> findView(name).map(Securable::of).orElseGet(() -> Securable.of(table(name)));
    };
  }

  String writableDatabase(List<Name> name) {
    String database = database(name);
    if (Names.same(database, CatalogView.INFORMATION_SCHEMA)) {
      throw readOnly();
    }
    return database;
  }

  Optional<View> findView(List<Name> name) {
    return findDatabase(qualifier(name)).flatMap(in -> catalog.view(in, name.getLast().text()));
  }

  Optional<ExternalTable> findSystemTable(List<Name> name) {
    return findDatabase(qualifier(name))
        .flatMap(in -> catalog.systemTable(in, name.getLast().text()));
  }

  /// Whether there is a table of any kind or a view by this name.
  boolean exists(List<Name> name) {
    return findTable(name).isPresent()
        || findView(name).isPresent()
        || findSystemTable(name).isPresent();
  }

  /// One that stores rows.
  Table table(List<Name> name) {
    return findTable(name).orElseThrow(() -> missing(name, "table"));
  }

  View view(List<Name> name) {
    return findView(name).orElseThrow(() -> missing(name, "view"));
  }

  View materializedView(List<Name> name) {
    View view = view(name);
    if (!view.isMaterialized()) {
      throw name.getLast()
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "View %s is not materialized", view.qualifiedName());
    }
    return view;
  }

  Optional<Table> findTable(List<Name> name) {
    return findDatabase(qualifier(name)).flatMap(in -> catalog.table(in, name.getLast().text()));
  }

  private SheafException missing(List<Name> name, String what) {
    String database = database(qualifier(name));
    Name wanted = name.getLast();
    if (findSystemTable(name).isPresent()) {
      return readOnly();
    }
    if (exists(name)) {
      return wanted
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "%s.%s is a %s, not a %s",
              database,
              wanted.text(),
              findView(name).isPresent() ? "view" : "table",
              what);
    }
    List<String> known = new ArrayList<>(catalog.tableNames(database));
    known.addAll(catalog.viewNames(database));
    return wanted
        .location()
        .error(
            ErrorCode.NOT_FOUND,
            "There is no %s %s.%s%s",
            what,
            database,
            wanted.text(),
            Names.suggest(wanted.text(), known));
  }

  private static SheafException readOnly() {
    return new SheafException(
        ErrorCode.INVALID_STATEMENT, CatalogView.INFORMATION_SCHEMA + " is read-only");
  }

  /// In the order of their keys, where no names means all.
  static List<Partition> partitions(Table table, List<Name> names) {
    List<Partition> all = table.partitions().list();
    Set<Long> ids = new HashSet<>();
    for (Name name : names) {
      ids.add(
          table
              .partitions()
              .named(name.text())
              .orElseThrow(
                  () ->
                      name.location()
                          .error(
                              ErrorCode.NOT_FOUND,
                              "Table %s has no partition %s%s",
                              table.definition().name(),
                              name.text(),
                              Names.suggest(name.text(), Lists.transform(all, Partition::name))))
              .id());
    }
    return names.isEmpty() ? all : all.stream().filter(each -> ids.contains(each.id())).toList();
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
