package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Plan;

/// Finds what can raise an error, and so should not see rows that the query does not ask for.
final class Failures {
  private Failures() {}

  /// Whether the types leave room for an overflow or a failed cast. Functions fail too seldom to be
  /// worth a join.
  static boolean mayFail(Expression expression) {
    return expression.anyMatch(
        node ->
            switch (node) {
              case Expression.Cast _ -> mayFailItself(node);
              case Expression.Arithmetic _ -> !node.type().isFloatingPoint() && mayFailItself(node);
              case Expression.Mapping each -> each.bodies().stream().anyMatch(Failures::mayFail);
              default -> false;
            });
  }

  /// Whether an expression of the plan may fail, or a scalar subquery in it have two rows.
  static boolean mayFail(Plan plan) {
    return Subplans.anyMatch(
        plan,
        node ->
            mayHaveTwoRows(node)
                || Subplans.expressions(node).stream().anyMatch(Failures::mayFail));
  }

  static boolean mayHaveTwoRows(Plan node) {
    return node instanceof Plan.Apply apply
        && apply.kind() == JoinKind.SINGLE
        && !Subplans.hasAtMostOneRow(apply.right());
  }

  /// Whether a conjunct may overtake others. One that may be the key of a join always does, since
  /// the join would be a cross product without it.
  static boolean mayRunEarly(Expression conjunct) {
    return !mayFail(conjunct)
        || (conjunct instanceof Comparison equal
            && Link.isEquality(equal.operator())
            && readsRow(equal.left())
            && readsRow(equal.right()));
  }

  private static boolean mayFailItself(Expression node) {
    return readsRow(node)
        && !Hazards.isHarmless(node.mapChildren(child -> new Column(0, child.type())));
  }

  private static boolean readsRow(Expression expression) {
    return expression.anyMatch(Expression::isVariable);
  }
}
