package dev.sheaf.planner.optimize;

import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.List;
import java.util.function.UnaryOperator;

/// Works out what does not depend on a row, and removes the operators that this makes pointless.
final class FoldConstants implements UnaryOperator<Plan> {
  private final ConstantFolder constants;

  FoldConstants(ConstantFolder constants) {
    this.constants = constants;
  }

  @Override
  public Plan apply(Plan plan) {
    return switch (plan) {
      case Plan.Filter(Plan input, Expression condition) ->
          filter(input, constants.fold(condition));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          new Plan.Project(input, expressions.stream().map(constants::fold).toList());
      case Plan.Join join -> join.withCondition(constants.fold(join.condition()));
      case Plan.Limit limit when limit.count() == 0 -> Plans.noRows(plan.types());
      default -> plan;
    };
  }

  private static Plan filter(Plan input, Expression condition) {
    List<Expression> conjuncts = Expressions.conjuncts(condition);
    if (conjuncts.stream().anyMatch(Literal.class::isInstance)) {
      return Plans.noRows(input.types()); // TRUE is no conjunct, so this is FALSE or NULL.
    }
    return conjuncts.isEmpty() ? input : new Plan.Filter(input, condition);
  }
}
