package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds queries. The scope of each has one name for each column, in order.
final class QueryBinder {
  private final Environment environment;
  private final List<DataType> wanted;

  QueryBinder(Environment environment) {
    this(environment, List.of());
  }

  /// A `?` that is a whole column of the result takes its type from `wanted`.
  QueryBinder(Environment environment, List<DataType> wanted) {
    this.environment = environment;
    this.wanted = wanted;
  }

  Relation bind(Query query) {
    return bind(query, Location.START);
  }

  Relation bind(Query query, Location location) {
    Environment inside = CommonTable.define(query.with(), environment.deeper(location));
    return limited(new QueryBinder(inside, wanted).sorted(query.body(), query.order()), query);
  }

  /// A SELECT that has no FROM, over these rows.
  Relation bind(Query query, Relation rows) {
    Query.Select select = (Query.Select) query.body();
    return limited(new SelectBinder(environment, select, rows).bind(query.order(), wanted), query);
  }

  private Relation limited(Relation sorted, Query query) {
    long offset = rowCount(query.offset(), 0);
    long count = rowCount(query.limit(), Plan.Limit.ALL);
    return offset == 0 && count == Plan.Limit.ALL
        ? sorted
        : new Relation(new Plan.Limit(sorted.plan(), offset, count), sorted.scope());
  }

  Relation body(Query.Body body) {
    return switch (body) {
      case Query.Select select -> sorted(select, List.of());
      case Query.Values values -> ValuesBinder.query(environment, values.rows());
      case Query.Subquery nested -> bind(nested.query(), nested.location());
      case Query.SetOperations chain -> {
        Relation result = body(chain.first());
        for (Query.SetStep step : chain.steps()) {
          List<Relation> operands = new ArrayList<>(List.of(result));
          step.operands().forEach(operand -> operands.add(body(operand)));
          result = SetOperations.combine(step, operands);
        }
        yield result;
      }
    };
  }

  private Relation sorted(Query.Body body, List<Query.SortItem> order) {
    if (body instanceof Query.Select select) {
      Relation from =
          select.from() == null
              ? new Relation(Plan.Values.ONE_EMPTY_ROW, Scope.EMPTY)
              : new FromBinder(environment).bind(select.from());
      return new SelectBinder(environment, select, from).bind(order, wanted);
    }
    Relation rows = body(body);
    return order.isEmpty()
        ? rows
        : new SelectBinder(environment, Query.Select.all(null), rows).bind(order, wanted);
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
