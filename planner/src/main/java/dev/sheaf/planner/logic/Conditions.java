package dev.sheaf.planner.logic;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Coalesce;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expressions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// What follows from the form of a condition.
public final class Conditions {
  private Conditions() {}

  /// Whether the condition is never true for a row in which all these columns are NULL.
  public static boolean rejectsNulls(Expression condition, BitSet nulls) {
    return switch (condition) {
      case And(List<Expression> operands) ->
          operands.stream().anyMatch(each -> rejectsNulls(each, nulls));
      case Or(List<Expression> operands) ->
          operands.stream().allMatch(each -> rejectsNulls(each, nulls));
      case Not(IsNull(Expression operand)) -> isNull(operand, nulls);
      default -> isNull(condition, nulls);
    };
  }

  /// A weaker condition that reads only columns which pass the test, and cannot fail: what each
  /// operand of the OR demands of those columns, if each demands something.
  public static Optional<Expression> impliedBy(Or condition, Predicate<BitSet> readable) {
    Set<Expression> alternatives = new LinkedHashSet<>();
    for (Expression operand : condition.operands()) {
      List<Expression> demands = new ArrayList<>();
      for (Expression conjunct : Expressions.conjuncts(operand)) {
        if (readable.test(conjunct.columns()) && Hazards.isHarmless(conjunct)) {
          demands.add(conjunct);
        } else if (conjunct instanceof Or nested) {
          impliedBy(nested, readable).ifPresent(demands::add);
        }
      }
      if (demands.isEmpty()) {
        return Optional.empty();
      }
      alternatives.add(Expressions.and(demands));
    }
    return Optional.of(Expressions.or(List.copyOf(alternatives)));
  }

  /// Whether the condition only compares columns with constants, so that it means the same of equal
  /// values whatever their types.
  public static boolean comparesWithConstants(Expression condition) {
    return switch (condition) {
      case Comparison(_, Column _, Literal _), Comparison(_, Literal _, Column _) -> true;
      case IsNull(Column _) -> true;
      case In(Column _, List<Expression> candidates) ->
          candidates.stream().allMatch(Literal.class::isInstance);
      case Not _, And _, Or _ ->
          condition.children().stream().allMatch(Conditions::comparesWithConstants);
      default -> false;
    };
  }

  /// Whether the expression is NULL for a row in which all these columns are.
  public static boolean isNull(Expression expression, BitSet nulls) {
    Predicate<Expression> isNull = each -> isNull(each, nulls);
    return switch (expression) {
      case Column column -> nulls.get(column.index());
      case Literal literal -> literal.value().isNull();
      case In in -> isNull.test(in.value());
      case Comparison comparison when comparison.operator() == ComparisonOperator.NULL_SAFE_EQUAL ->
          false;
      case Call call ->
          IntStream.range(0, call.arguments().size())
              .anyMatch(
                  at -> call.function().isNullWith(at) && isNull.test(call.arguments().get(at)));
      case Comparison _, Arithmetic _, Cast _, Not _ ->
          expression.children().stream().anyMatch(isNull);
      case And _, Or _, Coalesce _ -> expression.children().stream().allMatch(isNull);
      case Case choice ->
          isNull.test(choice.otherwise())
              && choice.branches().stream()
                  .allMatch(
                      when -> isNull.test(when.result()) || rejectsNulls(when.condition(), nulls));
      default -> false;
    };
  }
}
