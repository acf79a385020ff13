package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.aggregate.BoundAggregate;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;

/// A call of an aggregate function.
///
/// @param call whose positions are among `inputs`
record AggregatePart(AggregateCall call, List<Expression> inputs) implements Deferred.Part {

  /// `binder` is for what the call reads from each row.
  static AggregatePart bind(TermBinder binder, Term.Call call, Term term) {
    AggregateFunction function = AggregateFunction.named(call.name().text()).orElseThrow();
    Term.CallOptions options = call.options();
    Location location = term.location();
    if (options.ignoreNulls()) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT,
          "%s takes no IGNORE NULLS; use FILTER (WHERE ...)",
          function.sqlName());
    }
    List<Expression> written = new ArrayList<>();
    for (Term operand : term.operands()) {
      written.add(binder.bind(operand, written.isEmpty() ? DataType.NULL : DataType.DOUBLE));
    }
    List<Query.SortItem> order = options.order();
    if (options.withinGroup() && !function.isOrderSensitive()) {
      addOrderedValue(binder, function, order, written, location);
      order = List.of();
    }
    Expression separator = options.separator() == null ? null : binder.bind(options.separator());
    StatementTime time = binder.environment().time();
    BoundAggregate bound =
        location.blame(() -> function.bind(written, options.distinct(), separator, time));

    List<Expression> inputs = new ArrayList<>(bound.arguments());
    List<SortKey> keys = new ArrayList<>();
    for (Query.SortItem item : order) {
      Expression key = sortKey(binder, item.term(), written, bound.distinct());
      if (bound.function().isOrderSensitive()) {
        keys.add(new SortKey(Columns.place(key, inputs), item.descending(), item.nullsFirst()));
      }
    }
    int filter = AggregateCall.NO_FILTER;
    if (options.filter() != null) {
      Expression condition = binder.condition(options.filter());
      inputs.replaceAll(input -> onlyWhere(condition, input));
      filter = Columns.place(condition, inputs);
    }
    return new AggregatePart(
        new AggregateCall(
            bound.function(),
            Assembly.positions(0, bound.arguments().size()),
            bound.parameters(),
            bound.distinct(),
            filter,
            keys,
            bound.type()),
        inputs);
  }

  /// `percentile_cont(0.9) WITHIN GROUP (ORDER BY x)` is `percentile_cont(x, 0.9)`.
  private static void addOrderedValue(
      TermBinder binder,
      AggregateFunction function,
      List<Query.SortItem> order,
      List<Expression> arguments,
      Location location) {
    if (order.size() != 1) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT, "WITHIN GROUP of %s takes one key", function.sqlName());
    }
    if (order.getFirst().descending()) {
      if (function != AggregateFunction.PERCENTILE_CONT) {
        throw location.unsupported("DESC in WITHIN GROUP of " + function.sqlName());
      }
      arguments.replaceAll(
          fraction ->
              Expressions.arithmetic(
                  ArithmeticOperator.SUBTRACT, Expressions.literal(1), fraction));
    }
    arguments.addFirst(binder.bind(order.getFirst().term()));
  }

  /// A number stands for the argument in that position.
  private static Expression sortKey(
      TermBinder binder, Term term, List<Expression> arguments, boolean distinct) {
    Expression key = binder.bind(term);
    if (key instanceof Literal(Value.Int(long ordinal), DataType type) && type.isInteger()) {
      if (ordinal < 1 || ordinal > arguments.size()) {
        throw term.location()
            .error(ErrorCode.INVALID_STATEMENT, "There is no argument number %d", ordinal);
      }
      key = arguments.get((int) ordinal - 1);
    }
    if (distinct && !arguments.contains(key)) {
      throw term.location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "With DISTINCT, an aggregate can be ordered only by its arguments");
    }
    Assembly.checkKey(key.type(), "ORDER BY", term.location());
    return key;
  }

  /// A row that FILTER leaves out must raise no error.
  private static Expression onlyWhere(Expression condition, Expression value) {
    return value instanceof Column || value instanceof Literal
        ? value
        : Expressions.caseWhen(List.of(new Expression.When(condition, value)), Literal.NULL);
  }
}
