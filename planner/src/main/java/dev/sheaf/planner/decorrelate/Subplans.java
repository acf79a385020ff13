package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Small questions about plans that still hold applies, and small pieces of them.
final class Subplans {
  private Subplans() {}

  static boolean anyMatch(Plan plan, Predicate<Plan> test) {
    return test.test(plan) || plan.inputs().stream().anyMatch(input -> anyMatch(input, test));
  }

  static int greatestId(Plan plan) {
    int own =
        switch (plan) {
          case Plan.Apply apply -> apply.id();
          case Plan.With with -> with.id();
          case Plan.Recursion recursion -> recursion.id();
          default -> 0;
        };
    return plan.inputs().stream().mapToInt(Subplans::greatestId).reduce(own, Math::max);
  }

  /// The expressions of this operator alone.
  static List<Expression> expressions(Plan plan) {
    return switch (plan) {
      case Plan.Filter filter -> List.of(filter.condition());
      case Plan.Project project -> project.expressions();
      case Plan.Join join -> List.of(join.condition());
      case Plan.Apply apply -> List.of(apply.condition());
      case Plan.Expand expand -> expand.projections().stream().flatMap(List::stream).toList();
      default -> List.of();
    };
  }

  /// Applies a rule to the expressions of every operator.
  static Plan mapExpressions(Plan plan, UnaryOperator<Expression> rule) {
    return switch (Plans.mapInputs(plan, input -> mapExpressions(input, rule))) {
      case Plan.Filter filter -> new Plan.Filter(filter.input(), rule.apply(filter.condition()));
      case Plan.Project project ->
          new Plan.Project(project.input(), map(project.expressions(), rule));
      case Plan.Join join -> withCondition(join, rule.apply(join.condition()));
      case Plan.Apply(int id, JoinKind kind, Plan left, Plan right, Expression condition) ->
          new Plan.Apply(id, kind, left, right, rule.apply(condition));
      case Plan.Expand expand ->
          new Plan.Expand(
              expand.input(), expand.projections().stream().map(row -> map(row, rule)).toList());
      case Plan other -> other;
    };
  }

  static boolean hasExactlyOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Plan.Values values -> values.rows().size() == 1;
      case Plan.Project _, Plan.Sort _, Plan.Window _ -> hasExactlyOneRow(plan.inputs().getFirst());
      case Plan.With with -> hasExactlyOneRow(with.right());
      case Plan.Apply apply ->
          (apply.kind() == JoinKind.SINGLE || apply.kind() == JoinKind.LEFT_MARK)
              && hasExactlyOneRow(apply.left());
      default -> false;
    };
  }

  static boolean hasAtMostOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Aggregate aggregate ->
          aggregate.keys().isEmpty() || hasAtMostOneRow(aggregate.input());
      case Plan.Limit limit -> limit.count() <= 1 || hasAtMostOneRow(limit.input());
      case Plan.Filter _, Plan.Project _, Plan.Sort _, Plan.Window _ ->
          hasAtMostOneRow(plan.inputs().getFirst());
      case Plan.With with -> hasAtMostOneRow(with.right());
      case Plan.Apply apply ->
          (apply.kind() == JoinKind.SINGLE || apply.kind() == JoinKind.LEFT_MARK)
              && hasAtMostOneRow(apply.left());
      default -> hasExactlyOneRow(plan);
    };
  }

  /// Conjuncts over an inner join become part of its condition.
  static Plan filter(Plan input, List<Expression> conjuncts) {
    if (conjuncts.isEmpty()) {
      return input;
    }
    return input instanceof Plan.Join join && join.kind() == JoinKind.INNER
        ? withCondition(join, Expressions.and(concat(List.of(join.condition()), conjuncts)))
        : new Plan.Filter(input, Expressions.and(conjuncts));
  }

  static Plan crossJoin(Plan left, Plan right) {
    if (left.equals(Plan.Values.ONE_EMPTY_ROW) || right.equals(Plan.Values.ONE_EMPTY_ROW)) {
      return left.equals(Plan.Values.ONE_EMPTY_ROW) ? right : left;
    }
    return new Plan.Join(JoinKind.INNER, left, right, Literal.TRUE);
  }

  static List<Integer> positions(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  static List<Expression> shift(List<Expression> expressions, int by) {
    return map(expressions, expression -> Columns.shift(expression, by));
  }

  static List<Expression> map(List<Expression> expressions, UnaryOperator<Expression> mapper) {
    return expressions.stream().map(mapper).toList();
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  private static Plan withCondition(Plan.Join join, Expression condition) {
    return new Plan.Join(
        join.kind(), join.left(), join.right(), join.keys(), condition, join.filters());
  }
}
