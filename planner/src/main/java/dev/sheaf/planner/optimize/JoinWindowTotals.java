package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.window.Frame;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/// Computes aggregates over whole partitions of a table by grouping it, and joining the groups back
/// to its rows. That reads the table twice, but neither holds nor sorts its rows.
final class JoinWindowTotals {
  private JoinWindowTotals() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Window window)
        || !window.order().isEmpty()
        || !isCheapToRepeat(window.input())
        || !window.calls().stream().allMatch(JoinWindowTotals::isTotal)) {
      return plan;
    }
    Plan rows = window.input();
    List<Integer> keys = window.partition().stream().distinct().toList();
    List<AggregateCall> calls =
        window.calls().stream().map(call -> ((WindowCall.Aggregate) call).call()).toList();
    Plan totals = new Plan.Aggregate(rows, keys, calls);
    int width = rows.types().size();
    List<Expression> matches = new ArrayList<>();
    for (int key : keys) {
      matches.add(
          new Expression.Comparison(
              ComparisonOperator.NULL_SAFE_EQUAL,
              Columns.at(key, rows.types()),
              Columns.shift(Columns.at(matches.size(), totals.types()), width)));
    }
    Plan joined = new Plan.Join(JoinKind.INNER, rows, totals, Expressions.and(matches));
    List<Expression> outputs = new ArrayList<>(Columns.of(rows));
    outputs.addAll(Columns.between(width + keys.size(), joined.types().size(), joined.types()));
    return Plans.project(joined, outputs);
  }

  /// Without an order, all the rows of a partition are peers.
  private static boolean isTotal(WindowCall call) {
    return call instanceof WindowCall.Aggregate(_, Frame(Frame.Unit unit, var start, var end))
        && (unit == Frame.Unit.ROWS
            ? start instanceof Frame.Bound.Unbounded && end instanceof Frame.Bound.Unbounded
            : !(start instanceof Frame.Bound.Offset || end instanceof Frame.Bound.Offset));
  }

  private static boolean isCheapToRepeat(Plan plan) {
    return switch (plan) {
      case Plan.Scan _ -> true;
      case Plan.Filter filter ->
          filter.condition().isDeterministic() && isCheapToRepeat(filter.input());
      case Plan.Project project ->
          project.expressions().stream().allMatch(Expression::isDeterministic)
              && isCheapToRepeat(project.input());
      default -> false;
    };
  }
}
