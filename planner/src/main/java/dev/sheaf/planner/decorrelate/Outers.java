package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Outer;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Finds and replaces references to an outer row.
final class Outers {
  private Outers() {}

  static boolean occurIn(Expression expression) {
    return expression.anyMatch(node -> node instanceof Outer);
  }

  /// Those of one apply, each once.
  static List<Outer> in(List<Expression> expressions, int applyId) {
    Set<Outer> found = new LinkedHashSet<>();
    expressions.forEach(expression -> collect(expression, applyId, found));
    return List.copyOf(found);
  }

  static List<Outer> in(Plan plan, int applyId) {
    Set<Outer> found = new LinkedHashSet<>(in(Subplans.expressions(plan), applyId));
    plan.inputs().forEach(input -> found.addAll(in(input, applyId)));
    return List.copyOf(found);
  }

  static Expression replace(Expression expression, Function<Outer, Expression> replacement) {
    return expression.rewrite(
        node -> node instanceof Outer outer ? replacement.apply(outer) : node);
  }

  /// Reads `outers` from the columns that start at `first`.
  static Expression toColumns(Expression expression, List<Outer> outers, int first) {
    return replace(
        expression,
        outer ->
            outers.contains(outer)
                ? new Column(first + outers.indexOf(outer), outer.type())
                : outer);
  }

  /// Turns a condition on a pair of rows into one on the right row, with the left as its outer row.
  static Expression onRight(Expression condition, int leftWidth, int applyId) {
    return condition.replaceColumns(
        column ->
            column.index() < leftWidth
                ? new Outer(applyId, column.index(), column.type())
                : new Column(column.index() - leftWidth, column.type()));
  }

  /// The reverse of [#onRight].
  static Expression onPair(Expression expression, int leftWidth) {
    return replace(
        Columns.shift(expression, leftWidth), outer -> new Column(outer.index(), outer.type()));
  }

  private static void collect(Expression expression, int applyId, Set<Outer> found) {
    if (expression instanceof Outer outer && outer.applyId() == applyId) {
      found.add(outer);
    }
    expression.children().forEach(child -> collect(child, applyId, found));
  }
}
