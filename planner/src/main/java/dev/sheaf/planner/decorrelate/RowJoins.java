package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.List;
import java.util.function.UnaryOperator;

/// Joins the outer rows with the rows of a scalar subquery or a lateral table.
final class RowJoins {
  private RowJoins() {}

  /// The left's columns, then the subquery's outputs.
  ///
  /// @param kind INNER, LEFT or SINGLE
  static Plan attach(JoinKind kind, Plan left, Correlated right) {
    List<Expression> columns = Columns.of(left);
    UnaryOperator<Expression> place = each -> Outers.onPair(each, columns.size());
    List<Expression> outputs = Subplans.map(right.outputs(), place);
    List<Expression> conditions = Subplans.map(right.conditions(), place);
    List<Expression> lookup = right.lookup();
    Plan joined;
    if (lookup != null) {
      joined =
          lookup.isEmpty()
              ? Subplans.crossJoin(left, right.plan())
              : new Plan.Join(
                  JoinKind.LEFT, left, right.plan(), place.apply(Expressions.and(lookup)));
      if (kind == JoinKind.INNER) {
        joined = Subplans.filter(joined, conditions);
      } else if (!conditions.isEmpty()) {
        outputs = Subplans.map(outputs, output -> onlyIf(Expressions.and(conditions), output));
      }
    } else if (kind == JoinKind.INNER
        || right.outputs().stream().allMatch(Column.class::isInstance)) {
      joined = new Plan.Join(kind, left, right.plan(), Expressions.and(conditions));
    } else {
      // An output such as coalesce(x, 0) must not be worked out for a row that found no partner.
      List<Expression> flagged = Subplans.concat(Columns.of(right.plan()), List.of(Literal.TRUE));
      joined =
          new Plan.Join(
              kind, left, new Plan.Project(right.plan(), flagged), Expressions.and(conditions));
      Expression found = Columns.of(joined).getLast();
      outputs =
          Subplans.map(
              right.outputs(),
              each ->
                  each instanceof Column ? place.apply(each) : onlyIf(found, place.apply(each)));
    }
    return Plans.project(joined, Subplans.concat(columns, outputs));
  }

  private static Expression onlyIf(Expression condition, Expression value) {
    return new Expression.Case(
        List.of(new When(condition, value)), new Literal(Value.NULL, value.type()), value.type());
  }
}
