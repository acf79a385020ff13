package dev.sheaf.planner.bind;

import com.google.common.collect.ImmutableSortedMap;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.parse.Redaction;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.List;
import java.util.stream.Collectors;

/// Binds the statements about external catalogs, and those that choose a catalog or a database.
record CatalogBinder(Environment environment) {
  BoundStatement create(Statement.CreateCatalog create) {
    Name name = create.name();
    if (CatalogNames.isOwnCatalog(name)) {
      throw name.location()
          .error(ErrorCode.ALREADY_EXISTS, "Catalog %s is Sheaf's own", name.text());
    }
    return new BoundStatement.CreateCatalog(
        new CatalogDefinition(
            CatalogNames.checked(name.text(), "catalog"),
            create.comment(),
            ImmutableSortedMap.copyOf(create.properties())),
        create.ifNotExists());
  }

  BoundStatement set(Name name) {
    return environment
        .externalNames()
        .catalog(List.of(name))
        .map(found -> new BoundStatement.Use(found.name(), ""))
        .orElseGet(() -> new BoundStatement.Use("", CatalogView.MAIN_DATABASE));
  }

  BoundStatement use(List<Name> database) {
    ExternalNames names = environment.externalNames();
    return names
        .catalogOf(database)
        .map(found -> new BoundStatement.Use(found.name(), names.database(found, database)))
        .orElseGet(() -> new BoundStatement.Use("", environment.catalog().database(database)));
  }

  /// Every statement sees the source as it is, so this has only to find the name.
  BoundStatement refresh(Statement.RefreshExternal refresh) {
    ExternalNames names = environment.externalNames();
    if (refresh.level() == Statement.Level.CATALOG) {
      var _ = names.catalog(refresh.name());
    } else if (names.isExternal(refresh.name())) {
      var _ = names.table(refresh.name(), ExternalCatalog.Moment.PRESENT);
    } else {
      var _ = environment.catalog().table(refresh.name());
    }
    return new BoundStatement.Nothing();
  }

  /// What SHOW CREATE CATALOG gives, which has no password or key.
  static String createStatement(CatalogDefinition catalog) {
    return Redaction.of(
        "CREATE EXTERNAL CATALOG %s%s PROPERTIES (%s)"
            .formatted(
                Names.quote(catalog.name()),
                ViewBinder.comment(catalog.comment()),
                catalog.properties().entrySet().stream()
                    .map(each -> text(each.getKey()) + " = " + text(each.getValue()))
                    .collect(Collectors.joining(", "))));
  }

  private static String text(String text) {
    return Expressions.literal(text).toSql(_ -> "");
  }
}
