package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Aggregates an expression instead of a cast of it that changes neither its value nor the result,
/// as in `sum(CAST(quantity AS BIGINT))`.
final class NarrowAggregates {
  private NarrowAggregates() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Aggregate aggregate
        && aggregate.input() instanceof Plan.Project project)) {
      return plan;
    }
    List<Expression> expressions = new ArrayList<>(project.expressions());
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      if (call.arguments().size() == 1
          && expressions.get(call.arguments().getFirst()) instanceof Expression.Cast cast
          && isNeedless(cast, call)) {
        List<Integer> narrow = List.of(expressions.size());
        expressions.add(cast.input());
        calls.add(
            new AggregateCall(
                call.function(),
                narrow,
                call.parameters(),
                call.distinct(),
                call.filter(),
                call.order(),
                call.type()));
      } else {
        calls.add(call);
      }
    }
    return new Plan.Aggregate(
        new Plan.Project(project.input(), expressions), aggregate.keys(), calls);
  }

  private static boolean isNeedless(Expression.Cast cast, AggregateCall call) {
    DataType narrow = cast.input().type();
    return (call.function() == AggregateFunction.SUM
            || call.function() == AggregateFunction.AVG
            || call.function() == AggregateFunction.COUNT)
        && Coercions.keepsValue(narrow, cast.type())
        && call.function().resultType(List.of(narrow)).equals(call.type());
  }
}
