package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.List;

/// Removes the operators that can have no rows, and those that this leaves with nothing to do.
final class PropagateEmptiness {
  private PropagateEmptiness() {}

  static Plan apply(Plan plan) {
    return switch (plan) {
      case Plan.Leaf _, Plan.Phase _, Plan.Apply _ -> plan;
      case Plan.Filter filter when isNeverTrue(filter.condition()) -> Plans.noRows(plan.types());
      case Plan.Aggregate aggregate when aggregate.keys().isEmpty() -> plan;
      case Plan.Unary _, Plan.Recursion _, Plan.AsOfJoin _ ->
          isEmpty(plan.inputs().getFirst()) ? Plans.noRows(plan.types()) : plan;
      case Plan.With with -> isEmpty(with.right()) ? with.right() : plan;
      case Plan.Join join -> join(join);
      case Plan.Union(List<Plan> all) -> {
        List<Plan> inputs = all.stream().filter(input -> !isEmpty(input)).toList();
        yield switch (inputs.size()) {
          case 0 -> all.getFirst();
          case 1 -> inputs.getFirst();
          default -> new Plan.Union(inputs);
        };
      }
    };
  }

  /// With one input empty, the output is the other's rows as they are in no pair, or nothing.
  private static Plan join(Plan.Join join) {
    if (!isEmpty(join.left()) && !isEmpty(join.right())) {
      return join;
    }
    JoinKind kind = join.kind();
    Side other = isEmpty(join.left()) ? Side.RIGHT : Side.LEFT;
    if (isEmpty(other.of(join)) || !other.isOutput(kind) || !other.matters(kind)) {
      return Plans.noRows(join.types());
    }
    List<Expression> columns = new ArrayList<>();
    for (Side side : Side.values()) {
      if (side == other) {
        columns.addAll(Columns.of(side.of(join)));
      } else if (side.isOutput(kind)) {
        side.of(join).types().forEach(type -> columns.add(new Literal(Value.NULL, type)));
      }
    }
    if (kind.marks()) {
      columns.add(Literal.FALSE);
    }
    return Plans.project(other.of(join), columns);
  }

  /// TRUE is no conjunct, so a literal is FALSE or NULL.
  private static boolean isNeverTrue(Expression condition) {
    return Expressions.conjuncts(condition).stream().anyMatch(Literal.class::isInstance);
  }

  private static boolean isEmpty(Plan plan) {
    return plan instanceof Plan.Values values && values.rows().isEmpty();
  }
}
