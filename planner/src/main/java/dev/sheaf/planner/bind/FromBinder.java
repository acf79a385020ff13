package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
      case Query.TableName table when table.asOf() == null && table.partitions().isEmpty() ->
          table(table.name(), where);
      case Query.TableName(List<Name> name, List<Name> partitions, Term asOf) -> {
        Table table = where.catalog().table(name);
        // Partitions tell of the columns that they are by, and the past had other columns.
        where.rights().require(Privilege.SELECT, Securable.of(table));
        yield scan(asOf == null ? table : asOf(table, asOf, where), partitions);
      }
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
                    .map(
                        view ->
                            ReadRights.of(
                                Securable.of(view),
                                () -> new ViewBinder(where).read(view, name.getLast()),
                                view.fields(),
                                where)))
        .or(
            () ->
                catalog
                    .findSystemTable(name)
                    .map(
                        table ->
                            scan(
                                table,
                                List.of(CatalogView.INFORMATION_SCHEMA, name.getLast().text()))))
        .orElseGet(
            () -> {
              Table table = catalog.table(name);
              return ReadRights.of(
                  Securable.of(table),
                  () -> scan(table, List.of()),
                  table.definition().fields(),
                  where);
            });
  }

  private static Table asOf(Table table, Term term, Environment where) {
    Expression time = TermBinder.withoutColumns(where, "AS OF").bind(term, DataType.DATETIME);
    Field field = new Field("AS OF", DataType.TIMESTAMPTZ, true);
    return term.location()
        .blame(
            () -> {
              Value micros = where.evaluate(Expressions.assign(time, field)).value();
              // A ? is NULL until it has a value.
              if (micros.isNull() && where.marks() instanceof Marks.Inferred) {
                return table;
              }
              Instant instant =
                  micros.isNull()
                      ? Instant.MAX
                      : Instant.EPOCH.plus(micros.asLong(), ChronoUnit.MICROS);
              if (instant.isAfter(where.context().now())) {
                throw new SheafException(
                    ErrorCode.INVALID_VALUE, "AS OF takes a time that has passed");
              }
              return where.context().catalog().asOf(table, instant);
            });
  }

  /// No `partitions` means all.
  static Relation scan(Table table, List<Name> partitions) {
    TableDefinition definition = table.definition();
    List<ScanOutput> outputs =
        definition.columns().stream()
            .map(column -> ScanOutput.values(column.id(), column.type()))
            .toList();
    return new Relation(
        new Plan.Scan(
            table,
            new TabletSelection(CatalogNames.partitions(table, partitions), null),
            outputs,
            List.of(),
            List.of()),
        Scope.of(List.of(table.database(), definition.name()), definition.fields()));
  }

  static Relation scan(ExternalTable table, List<String> qualifier) {
    return new Relation(
        new Plan.ExternalScan(table, Assembly.positions(0, table.fields().size())),
        Scope.of(qualifier, table.fields()));
  }
}
