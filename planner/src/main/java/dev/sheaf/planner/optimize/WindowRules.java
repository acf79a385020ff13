package dev.sheaf.planner.optimize;

import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.window.PartitionLimit;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.exec.window.WindowFunction;
import dev.sheaf.planner.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Lets windows sort less.
final class WindowRules {
  private WindowRules() {}

  /// Computes two windows over one sort, if they order rows alike and neither reads the other.
  static Plan merge(Plan plan) {
    if (plan instanceof Plan.Window upper
        && upper.input() instanceof Plan.Window lower
        && Set.copyOf(upper.partition()).equals(Set.copyOf(lower.partition()))
        && upper.order().equals(lower.order())) {
      int width = lower.input().types().size();
      if (upper.calls().stream().allMatch(call -> call.columns().length() <= width)) {
        List<WindowCall> calls =
            Stream.concat(lower.calls().stream(), upper.calls().stream()).toList();
        return new Plan.Window(lower.input(), lower.partition(), lower.order(), calls);
      }
    }
    return plan;
  }

  /// Tells a window of rankings that a filter passes only the first few of each partition.
  static Plan limit(Plan plan) {
    if (!(plan instanceof Plan.Filter(Plan.Window window, Expression condition))
        || !window.calls().stream().allMatch(call -> ranking(call).isPresent())) {
      return plan;
    }
    int width = window.input().types().size();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      ValueTest test = ValueTest.of(conjunct);
      List<Range> passed = test.whenTrue().ranges();
      if (test.subject() instanceof Expression.Column column
          && column.index() >= width
          && !passed.isEmpty()
          && passed.getLast().high() instanceof Value.Int(long count)
          && count >= 1) {
        WindowFunction ranking = ranking(window.calls().get(column.index() - width)).orElseThrow();
        return new Plan.Filter(
            new Plan.Window(
                window.input(),
                window.partition(),
                window.order(),
                window.calls(),
                new PartitionLimit(ranking, count)),
            condition);
      }
    }
    return plan;
  }

  private static Optional<WindowFunction> ranking(WindowCall call) {
    return call instanceof WindowCall.Positional positional && positional.function().isRanking()
        ? Optional.of(positional.function())
        : Optional.empty();
  }
}
