package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Small pieces of plans that several binders need.
final class Assembly {
  private Assembly() {}

  static List<Integer> positions(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  static Plan union(List<Plan> inputs) {
    return inputs.size() == 1 ? inputs.getFirst() : new Plan.Union(List.copyOf(inputs));
  }

  static Plan distinct(Plan rows, int width) {
    return new Plan.Aggregate(rows, positions(0, width), List.of());
  }

  /// A query's rows, cast to these types.
  static Plan cast(Relation query, List<DataType> types) {
    if (query.scope().types().equals(types)) {
      return query.plan();
    }
    return new Plan.Project(
        query.plan(),
        IntStream.range(0, types.size())
            .mapToObj(column -> Expressions.cast(query.scope().column(column), types.get(column)))
            .toList());
  }

  /// Refuses a key whose values have no order and no equality.
  static void checkKey(DataType type, String clause, Location location) {
    if (!type.isComparable()) {
      throw location.error(
          ErrorCode.TYPE_MISMATCH, "%s cannot compare values of type %s", clause, type);
    }
  }

  /// One operator, as the binder makes them, with its expressions replaced.
  static Plan mapExpressions(Plan plan, UnaryOperator<Expression> mapper) {
    return switch (plan) {
      case Plan.Filter(Plan input, Expression condition) ->
          new Plan.Filter(input, mapper.apply(condition));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          new Plan.Project(input, expressions.stream().map(mapper).toList());
      case Plan.Join join ->
          new Plan.Join(join.kind(), join.left(), join.right(), mapper.apply(join.condition()));
      case Plan.Apply apply ->
          new Plan.Apply(
              apply.id(),
              apply.kind(),
              apply.left(),
              apply.right(),
              mapper.apply(apply.condition()));
      default -> plan;
    };
  }
}
