package dev.sheaf.planner.decorrelate;

import com.google.common.math.LongMath;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.window.Frame;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.exec.window.WindowFunction;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/// Turns LIMIT into a filter on row numbers, which can be counted for each outer row apart.
final class Limits {
  private Limits() {}

  /// A plan whose first columns are those of another, and the keys of that one's order.
  private record Ordered(Plan plan, List<SortKey> order) {}

  static Plan asRowNumbers(Plan.Limit limit) {
    if (Subplans.hasAtMostOneRow(limit.input())) {
      boolean keepsIt = limit.offset() == 0 && limit.count() > 0;
      return keepsIt ? limit.input() : new Plan.Filter(limit.input(), Literal.FALSE);
    }
    return Plans.project(numbered(limit).plan(), Columns.of(limit));
  }

  private static Ordered numbered(Plan.Limit limit) {
    Ordered input = ordered(limit.input());
    WindowCall rowNumber =
        new WindowCall.Positional(
            WindowFunction.ROW_NUMBER, List.of(), false, Frame.DEFAULT, DataType.BIGINT);
    Plan window = new Plan.Window(input.plan(), List.of(), input.order(), List.of(rowNumber));
    Expression number = Columns.of(window).getLast();
    Expression last = Expressions.literal(LongMath.saturatedAdd(limit.offset(), limit.count()));
    List<Expression> range = new ArrayList<>();
    range.add(new Comparison(ComparisonOperator.LESS_OR_EQUAL, number, last));
    if (limit.offset() > 0) {
      range.add(
          new Comparison(ComparisonOperator.GREATER, number, Expressions.literal(limit.offset())));
    }
    return new Ordered(Subplans.filter(window, range), input.order());
  }

  private static Ordered ordered(Plan plan) {
    return switch (plan) {
      case Plan.Sort sort -> new Ordered(sort.input(), sort.keys());
      case Plan.Limit limit -> numbered(limit);
      case Plan.Filter filter -> {
        Ordered input = ordered(filter.input());
        yield new Ordered(filter.withInput(input.plan()), input.order());
      }
      case Plan.Project project -> {
        Ordered input = ordered(project.input());
        List<Expression> columns = Columns.of(input.plan());
        List<Expression> outputs = new ArrayList<>(project.expressions());
        List<SortKey> order = new ArrayList<>();
        for (SortKey key : input.order()) {
          order.add(key.mapColumn(_ -> outputs.size()));
          outputs.add(columns.get(key.column()));
        }
        yield new Ordered(new Plan.Project(input.plan(), outputs), order);
      }
      default -> new Ordered(plan, List.of());
    };
  }
}
