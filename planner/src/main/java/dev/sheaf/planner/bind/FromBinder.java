package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.NamedTable;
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
          table(table, where);
      case Query.TableName table when where.externalNames().isExternal(table.name()) ->
          external(table, where);
      case Query.TableName(
              List<Name> name,
              List<Name> partitions,
              Term asOf,
              boolean isVersion) -> {
        if (isVersion) {
          throw name.getLast()
              .location()
              .unsupported("FOR VERSION AS OF on a table of its own; use FOR TIMESTAMP AS OF");
        }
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

  private static Relation table(Query.TableName written, Environment where) {
    List<Name> name = written.name();
    CatalogNames catalog = where.catalog();
    return (name.size() == 1
            ? CommonTable.find(name.getFirst(), where)
            : Optional.<Relation>empty())
        .or(
            () ->
                where.externalNames().isExternal(name)
                    ? Optional.of(external(written, where))
                    : Optional.empty())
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

  private static Relation external(Query.TableName written, Environment where) {
    if (!written.partitions().isEmpty()) {
      throw written
          .partitions()
          .getFirst()
          .location()
          .unsupported("naming the partitions of an external table");
    }
    Term asOf = written.asOf();
    ExternalCatalog.Moment moment =
        asOf == null
            ? ExternalCatalog.Moment.PRESENT
            : (written.isVersion()
                    ? constant(asOf, DataType.BIGINT, DataType.BIGINT, where)
                        .<ExternalCatalog.Moment>map(ExternalCatalog.AtVersion::new)
                    : time(asOf, where).<ExternalCatalog.Moment>map(ExternalCatalog.AtTime::new))
                .orElse(ExternalCatalog.Moment.PRESENT);
    ExternalNames.Found found = where.externalNames().table(written.name(), moment);
    Securable name = found.name();
    if (asOf != null) {
      where.rights().require(Privilege.SELECT, name);
    }
    return ReadRights.of(
        name,
        () ->
            scan(
                asOf == null ? new NamedTable(name, found.table()) : found.table(),
                List.of(name.catalog(), name.database(), name.relation())),
        found.table().fields(),
        where);
  }

  private static Table asOf(Table table, Term term, Environment where) {
    return time(term, where)
        .map(time -> term.location().blame(() -> where.context().catalog().asOf(table, time)))
        .orElse(table);
  }

  private static Optional<Instant> time(Term term, Environment where) {
    Optional<Instant> time =
        constant(term, DataType.DATETIME, DataType.TIMESTAMPTZ, where)
            .map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    if (time.filter(where.context().now()::isBefore).isPresent()) {
      throw term.location().error(ErrorCode.INVALID_VALUE, "AS OF takes a time that has passed");
    }
    return time;
  }

  /// Empty for a ? that has no value yet.
  private static Optional<Long> constant(
      Term term, DataType written, DataType type, Environment where) {
    Expression bound = TermBinder.withoutColumns(where, "AS OF").bind(term, written);
    Value value =
        term.location()
            .blame(
                () ->
                    where
                        .evaluate(Expressions.assign(bound, new Field("AS OF", type, true)))
                        .value());
    if (value.isNull() && !(where.marks() instanceof Marks.Inferred)) {
      throw term.location()
          .error(
              ErrorCode.INVALID_VALUE,
              "AS OF takes a %s",
              type.isInteger() ? "version, not NULL" : "time that has passed");
    }
    return value.isNull() ? Optional.empty() : Optional.of(value.asLong());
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
