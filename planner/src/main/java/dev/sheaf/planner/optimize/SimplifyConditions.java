package dev.sheaf.planner.optimize;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Brings conjuncts to the top of a condition, where other rules can move them, and gathers the
/// equalities of an OR into lists.
final class SimplifyConditions {
  private SimplifyConditions() {}

  static Plan apply(Plan plan) {
    return switch (plan) {
      case Plan.Filter(Plan input, Expression condition) ->
          new Plan.Filter(input, simplify(condition));
      case Plan.Join join -> join.withCondition(simplify(join.condition()));
      default -> plan;
    };
  }

  static Expression simplify(Expression condition) {
    return switch (condition) {
      case And(List<Expression> operands) -> Expressions.and(simplify(operands));
      case Or(List<Expression> operands) -> {
        Expression flat = Expressions.or(simplify(operands));
        yield flat instanceof Or or ? factor(or.operands()) : flat;
      }
      case Not(Not(Expression operand)) -> simplify(operand);
      case Not(Or(List<Expression> operands)) ->
          simplify(new And(operands.stream().<Expression>map(Not::new).toList()));
      default -> condition;
    };
  }

  private static List<Expression> simplify(List<Expression> conditions) {
    return conditions.stream().map(SimplifyConditions::simplify).toList();
  }

  /// `(a AND b) OR (a AND c)` is `a AND (b OR c)`.
  private static Expression factor(List<Expression> operands) {
    Set<Expression> common = new LinkedHashSet<>(Expressions.conjuncts(operands.getFirst()));
    for (int index = 1; index < operands.size() && !common.isEmpty(); index++) {
      common.retainAll(new HashSet<>(Expressions.conjuncts(operands.get(index))));
    }
    common.removeIf(conjunct -> !Hazards.isHarmless(conjunct));
    if (common.isEmpty()) {
      return gatherEqualities(operands);
    }
    List<Expression> rests = new ArrayList<>();
    for (Expression operand : operands) {
      rests.add(
          Expressions.and(
              Expressions.conjuncts(operand).stream().filter(it -> !common.contains(it)).toList()));
    }
    List<Expression> conjuncts = new ArrayList<>(common);
    if (!rests.contains(Literal.TRUE)) {
      conjuncts.add(gatherEqualities(rests));
    }
    return Expressions.and(conjuncts);
  }

  /// A list takes the place of its first equality, so its subject meets no more rows than it did.
  private static Expression gatherEqualities(List<Expression> operands) {
    Map<Expression, List<Expression>> lists = new HashMap<>();
    List<Expression> firsts = new ArrayList<>();
    for (Expression operand : operands) {
      In list = asList(operand);
      if (list == null || !lists.containsKey(list.value())) {
        firsts.add(operand);
      }
      if (list != null) {
        lists.computeIfAbsent(list.value(), _ -> new ArrayList<>()).addAll(list.candidates());
      }
    }
    firsts.replaceAll(
        operand -> {
          In list = asList(operand);
          List<Expression> all = list == null ? List.of() : requireNonNull(lists.get(list.value()));
          return list != null && all.size() > 1 ? new In(list.value(), all) : operand;
        });
    return Expressions.or(firsts);
  }

  private static @Nullable In asList(Expression condition) {
    return switch (condition) {
      case In in when in.candidates().stream().allMatch(Literal.class::isInstance) -> in;
      case Comparison(ComparisonOperator operator, Expression subject, Literal constant)
          when operator == ComparisonOperator.EQUAL ->
          new In(subject, List.of(constant));
      case Comparison(ComparisonOperator operator, Literal constant, Expression subject)
          when operator == ComparisonOperator.EQUAL ->
          new In(subject, List.of(constant));
      default -> null;
    };
  }
}
