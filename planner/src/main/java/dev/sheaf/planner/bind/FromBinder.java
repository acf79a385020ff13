package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import java.util.List;
import java.util.Optional;

/// Binds what follows FROM.
final class FromBinder {
  private static final int MAX_TABLES = 256;

  private final Environment environment;
  private int tables = 1;

  FromBinder(Environment environment) {
    this.environment = environment;
  }

  Relation bind(Query.Relation relation) {
    return bind(relation, environment);
  }

  Relation bind(Query.Relation relation, Environment where) {
    Optional<Generator> generator = Generator.of(relation);
    if (generator.isPresent()) {
      Relation nothing = new Relation(Plan.Values.ONE_EMPTY_ROW, Scope.EMPTY);
      return generator.get().appendTo(nothing, false, where);
    }
    return switch (relation) {
      case Query.TableName(List<Name> name) -> table(name, where);
      case Query.TableFunction call -> new TableFunctions(where).bind(call);
      case Query.Subquery(Query query, Location location) ->
          new QueryBinder(where).bind(query, location);
      case Query.Lateral(Query.Relation inner) -> bind(inner, where);
      case Query.Aliased(Query.Relation inner, Name alias, List<Name> columns) -> {
        Relation rows = bind(inner, where);
        yield new Relation(rows.plan(), rows.scope().renamed(alias, columns));
      }
      case Query.Joins(Query.Relation first, List<Query.Join> steps) -> {
        Relation rows = bind(first, where);
        for (Query.Join step : steps) {
          if (++tables > MAX_TABLES) {
            throw step.location()
                .error(ErrorCode.LIMIT_EXCEEDED, "A FROM joins at most %d tables", MAX_TABLES);
          }
          rows = new JoinBinder(where, step).bind(rows, this);
        }
        yield rows;
      }
    };
  }

  private static Relation table(List<Name> name, Environment where) {
    CatalogNames catalog = where.catalog();
    return (name.size() == 1
            ? CommonTable.find(name.getFirst(), where)
            : Optional.<Relation>empty())
        .or(
            () ->
                catalog
                    .findView(name)
                    .map(view -> new ViewBinder(where).read(view, name.getLast())))
        .or(() -> catalog.findSystemTable(name).map(table -> scan(table, name.getLast())))
        .orElseGet(() -> scan(catalog.table(name)));
  }

  private static Relation scan(Table table) {
    TableDefinition definition = table.definition();
    List<ScanOutput> outputs =
        definition.columns().stream()
            .map(column -> ScanOutput.values(column.id(), column.type()))
            .toList();
    return new Relation(
        new Plan.Scan(table, TabletSelection.all(table), outputs, List.of(), List.of()),
        Scope.of(List.of(table.database(), definition.name()), definition.fields()));
  }

  private static Relation scan(ExternalTable table, Name name) {
    return new Relation(
        new Plan.ExternalScan(table, Assembly.positions(0, table.fields().size())),
        Scope.of(List.of(CatalogView.INFORMATION_SCHEMA, name.text()), table.fields()));
  }
}
