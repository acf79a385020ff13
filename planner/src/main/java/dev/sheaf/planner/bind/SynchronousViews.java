package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.view.ViewCatalog;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// A table's synchronous views and rollups, as ALTER TABLE meets them.
record SynchronousViews(Environment environment, Table table) {
  /// Of an Aggregate table, it merges the rows that differ only in the keys that it leaves out.
  BoundStatement addRollup(Alteration.AddRollup add) {
    TableDefinition definition = table.definition();
    List<ColumnDefinition> columns = new TableColumns(definition).findAll(add.columns());
    List<ColumnDefinition> keys =
        columns.stream().filter(each -> each.merge() == ColumnMerge.NONE).toList();
    boolean groups =
        definition.model() == KeyModel.AGGREGATE
            && keys.size() < definition.key().columnIds().size();
    String sql =
        "SELECT %s FROM %s%s"
            .formatted(
                columns.stream()
                    .map(each -> groups ? merged(each) : Names.quote(each.name()))
                    .collect(Collectors.joining(", ")),
                Names.quote(definition.name()),
                groups && !keys.isEmpty()
                    ? keys.stream()
                        .map(each -> Names.quote(each.name()))
                        .collect(Collectors.joining(", ", " GROUP BY ", ""))
                    : "");
    Location location = add.name().location();
    List<Name> order =
        add.sortKey().isEmpty()
            ? keys.stream()
                .filter(each -> each.type().isComparable() && !each.type().isNested())
                .map(each -> new Name(each.name(), null, location))
                .toList()
            : add.sortKey();
    // The table's name has no database, so that a restored rollup reads the restored table.
    return new MaterializedViewBinder(environment.in(table.database()))
        .create(
            new Statement.CreateMaterializedView(
                new Statement.CreateView(
                    List.of(add.name()),
                    Statement.IfPresent.FAIL,
                    List.of(),
                    "",
                    sql,
                    Parser.query(sql)),
                new Statement.Refreshing(Materialization.Refresh.SYNC, Duration.ZERO),
                new TableClauses(
                    List.of(),
                    List.of(),
                    null,
                    List.of(),
                    order,
                    null,
                    null,
                    add.properties(),
                    "")));
  }

  BoundStatement drop(Name name, boolean ifExists) {
    if (all().stream().anyMatch(view -> name.is(view.name()))) {
      return new BoundStatement.DropView(table.database(), name.text(), ifExists);
    }
    if (ifExists) {
      return new BoundStatement.Nothing();
    }
    throw name.location()
        .error(
            ErrorCode.NOT_FOUND,
            "Table %s has no rollup or synchronous view %s",
            table.qualifiedName(),
            name.text());
  }

  /// Fails if one reads a column whose name this definition lacks.
  void requireColumnsIn(TableDefinition next) {
    Set<String> names =
        next.columns().stream().map(each -> Names.key(each.name())).collect(Collectors.toSet());
    for (ColumnDefinition column : table.definition().columns()) {
      if (!names.contains(Names.key(column.name()))
          && environment.context().catalog() instanceof ViewCatalog catalog) {
        for (View view : all()) {
          if (catalog.shapeOf(view).filter(shape -> shape.reads(column.id())).isPresent()) {
            throw inTheWay(view, "reads column " + column.name());
          }
        }
      }
    }
  }

  List<View> afterRenaming(String name) {
    return all().stream()
        .map(
            view ->
                view.withQuery(
                        Parser.withTableRenamed(view.sql(), table.definition().name(), name)
                            .orElseThrow(
                                () -> inTheWay(view, "cannot follow the table to its new name")),
                        view.columns())
                    .with(view.stored().following(name)))
        .toList();
  }

  private List<View> all() {
    return environment.context().catalog() instanceof ViewCatalog catalog
        ? catalog.followersOf(table)
        : List.of();
  }

  private SheafException inTheWay(View view, String fact) {
    String name =
        environment.rights().sees(Securable.of(view))
            ? "Materialized view " + view.name()
            : "A materialized view";
    return new SheafException(
        ErrorCode.INVALID_STATEMENT, "%s %s; drop the view first".formatted(name, fact));
  }

  private static String merged(ColumnDefinition column) {
    String name = Names.quote(column.name());
    return switch (column.merge()) {
      case NONE -> name;
      case SUM, MIN, MAX, HLL_UNION, BITMAP_UNION ->
          "%s(%s) AS %s".formatted(Names.key(column.merge().name()), name, name);
      case REPLACE, REPLACE_IF_NOT_NULL ->
          throw new SheafException(
              ErrorCode.INVALID_STATEMENT,
              "A rollup with column %s, which is replaced, needs all the table's keys"
                  .formatted(column.name()));
    };
  }
}
