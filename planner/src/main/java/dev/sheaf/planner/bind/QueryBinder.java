package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.text.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds queries, and what they read.
final class QueryBinder {
  private static final Query.Select SELECT_ALL =
      new Query.Select(
          false,
          List.of(new Query.AllColumns(List.of(), Location.START)),
          null,
          null,
          List.of(),
          null);

  private final Environment environment;

  QueryBinder(Environment environment) {
    this.environment = environment;
  }

  Relation bind(Query query) {
    return bind(query, List.of());
  }

  /// A `?` that is a whole column of the result takes its type from `wanted`.
  Relation bind(Query query, List<DataType> wanted) {
    Relation from =
        switch (query.body()) {
          case Query.Select select ->
              select.from() == null
                  ? new Relation(Plan.Values.ONE_EMPTY_ROW, Scope.EMPTY)
                  : relation(select.from());
          case Query.Values values -> values(values.rows());
          case Query.Subquery nested -> bind(nested.query());
        };
    Query.Select select = query.body() instanceof Query.Select own ? own : SELECT_ALL;
    Relation sorted = new SelectBinder(environment, from, wanted).bind(select, query.order());
    long offset = rowCount(query.offset(), 0);
    long count = rowCount(query.limit(), Plan.Limit.ALL);
    return offset == 0 && count == Plan.Limit.ALL
        ? sorted
        : new Relation(new Plan.Limit(sorted.plan(), offset, count), sorted.scope());
  }

  private Relation relation(Query.Relation relation) {
    return switch (relation) {
      case Query.TableName(List<Name> name) -> scan(environment.catalog().table(name));
      case Query.TableFunction call -> new TableFunctions(environment).bind(call);
      case Query.Subquery(Query query) -> bind(query);
      case Query.Aliased aliased -> rename(relation(aliased.relation()), aliased);
    };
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

  private static Relation rename(Relation relation, Query.Aliased aliased) {
    List<Field> fields = new ArrayList<>(relation.scope().fields());
    List<Name> names = aliased.columns();
    if (!names.isEmpty() && names.size() != fields.size()) {
      throw aliased
          .alias()
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "%s has %d columns, but is given %d names",
              aliased.alias().text(),
              fields.size(),
              names.size());
    }
    for (int position = 0; position < names.size(); position++) {
      fields.set(
          position, new Field(names.get(position).text(), fields.get(position).type(), true));
    }
    return new Relation(relation.plan(), Scope.of(List.of(aliased.alias().text()), fields));
  }

  private Relation values(List<List<Term>> rows) {
    TermBinder binder = TermBinder.withoutColumns(environment, "VALUES");
    ConstantRows constants = new ConstantRows(rows.getFirst().size());
    for (List<Term> row : rows) {
      constants.add(row, (term, _) -> binder.constant(term, DataType.NULL));
    }
    List<Field> fields = new ArrayList<>();
    for (int column = 0; column < rows.getFirst().size(); column++) {
      List<Literal> cells = constants.column(column);
      DataType type =
          rows.getFirst().get(column).location().blame(() -> Expressions.commonType(cells));
      fields.add(new Field("column_" + column, type, true));
    }
    return new Relation(constants.plan(fields), Scope.of(List.of(), fields));
  }

  /// NULL, which a `?` is until it has a value, counts as absent.
  private long rowCount(@Nullable Term term, long ifAbsent) {
    if (term == null) {
      return ifAbsent;
    }
    Literal count = TermBinder.withoutColumns(environment, "LIMIT").constant(term, DataType.BIGINT);
    if (count.value().isNull()) {
      return ifAbsent;
    }
    if (!count.type().isNumeric()
        || count.type().isFloatingPoint()
        || count.type().scale() > 0
        || count.value().asBigInteger().signum() < 0) {
      throw term.location()
          .error(
              ErrorCode.INVALID_VALUE,
              "LIMIT and OFFSET take a number of rows, not %s",
              ValueText.describe(count.value(), count.type()));
    }
    return count.value() instanceof Value.Int(long rows) ? rows : Long.MAX_VALUE;
  }
}
