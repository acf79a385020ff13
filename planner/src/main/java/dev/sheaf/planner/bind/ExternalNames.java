package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Resolves the names of external catalogs, and of their databases and tables. No source is asked
/// about anything that the user may not see.
record ExternalNames(CatalogView own, String currentCatalog, String currentDatabase) {
  /// A table, with its name as its source spells it.
  record Found(Securable name, SourceTable table) {}

  /// Empty for Sheaf's own. An empty name means the current one.
  Optional<CatalogDefinition> catalog(List<Name> name) {
    if (name.size() > 1) {
      throw name.getFirst()
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "The name has too many parts");
    }
    if (name.isEmpty() ? currentCatalog.isEmpty() : CatalogNames.isOwnCatalog(name.getFirst())) {
      return Optional.empty();
    }
    String wanted = name.isEmpty() ? currentCatalog : name.getFirst().text();
    List<CatalogDefinition> all = own.externalCatalogs();
    return Optional.of(
        all.stream()
            .filter(each -> Names.same(each.name(), wanted))
            .findFirst()
            .orElseThrow(
                () ->
                    missing(
                        "catalog ",
                        wanted,
                        Stream.concat(
                                Stream.of(CatalogView.NAME),
                                all.stream().map(CatalogDefinition::name))
                            .toList())));
  }

  /// That of a database's name, which may be empty.
  Optional<CatalogDefinition> catalogOf(List<Name> database) {
    return catalog(database.isEmpty() ? database : CatalogNames.qualifier(database));
  }

  boolean isExternal(List<Name> table) {
    return catalogOf(CatalogNames.qualifier(table)).isPresent();
  }

  List<String> databaseNames(CatalogDefinition catalog) {
    return own.connect(catalog).databaseNames().stream()
        .filter(name -> sees(catalog, name, ""))
        .toList();
  }

  List<String> tableNames(CatalogDefinition catalog, String database) {
    return own.connect(catalog).tableNames(database).stream()
        .filter(name -> sees(catalog, database, name))
        .toList();
  }

  String database(CatalogDefinition catalog, List<Name> name) {
    String wanted = asWritten(catalog, name);
    List<String> known = databaseNames(catalog);
    return spelling(wanted, known)
        .orElseThrow(() -> missing("database " + catalog.name() + ".", wanted, known));
  }

  /// Lists are asked for only if the name is not as the source spells it.
  Found table(List<Name> name, ExternalCatalog.Moment moment) {
    List<Name> qualifier = CatalogNames.qualifier(name);
    CatalogDefinition catalog = catalogOf(qualifier).orElseThrow();
    String wanted = name.getLast().text();
    return name.getLast()
        .location()
        .blame(
            () ->
                find(catalog, asWritten(catalog, qualifier), wanted, moment)
                    .orElseGet(
                        () -> {
                          String database = database(catalog, qualifier);
                          List<String> known = tableNames(catalog, database);
                          return spelling(wanted, known)
                              .flatMap(spelt -> find(catalog, database, spelt, moment))
                              .orElseThrow(
                                  () ->
                                      missing(
                                          "table %s.%s.".formatted(catalog.name(), database),
                                          wanted,
                                          known));
                        }));
  }

  /// Empty if it is in Sheaf's own catalog. It need not exist, so that a right can be revoked after
  /// its table has gone.
  Optional<Securable> securable(Statement.Level level, List<Name> name) {
    return switch (level) {
      case CATALOG ->
          name.isEmpty()
              ? Optional.empty()
              : catalog(name).map(found -> Securable.EVERYTHING.in(found.name()));
      case DATABASE ->
          catalogOf(name).map(found -> Securable.of(asWritten(found, name)).in(found.name()));
      case RELATION ->
          securable(Statement.Level.DATABASE, CatalogNames.qualifier(name))
              .map(
                  database ->
                      Securable.of(database.database(), name.getLast().text())
                          .in(database.catalog()));
    };
  }

  private Optional<Found> find(
      CatalogDefinition catalog, String database, String name, ExternalCatalog.Moment moment) {
    return sees(catalog, database, name)
        ? own.connect(catalog)
            .table(database, name, moment)
            .map(table -> new Found(Securable.of(database, name).in(catalog.name()), table))
        : Optional.empty();
  }

  private String asWritten(CatalogDefinition catalog, List<Name> database) {
    if (database.isEmpty() && currentDatabase.isEmpty()) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "No database of catalog %s is current; USE one, or name it".formatted(catalog.name()));
    }
    return database.isEmpty() ? currentDatabase : database.getLast().text();
  }

  private boolean sees(CatalogDefinition catalog, String database, String table) {
    return own.rights().sees(Securable.of(database, table).in(catalog.name()));
  }

  private static Optional<String> spelling(String wanted, List<String> known) {
    return known.contains(wanted)
        ? Optional.of(wanted)
        : known.stream().filter(each -> Names.same(each, wanted)).findFirst();
  }

  private static SheafException missing(String prefix, String wanted, List<String> known) {
    return new SheafException(
        ErrorCode.NOT_FOUND, "There is no " + prefix + wanted + Names.suggest(wanted, known));
  }
}
