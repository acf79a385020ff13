package dev.sheaf.planner.estimate;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/// Estimates conditions and expressions from the columns that they read. Values are taken to be
/// spread evenly, and columns to be independent.
public final class Selectivity {
  private static final double INEQUALITY = 0.4;

  /// A LIKE, or any other function that is a condition.
  private static final double SEARCH = 0.05;

  private Selectivity() {}

  /// The share of the rows for which the condition is true.
  public static double of(Expression condition, List<ColumnEstimate> columns) {
    if (condition instanceof Expression.And and && !isOneTest(and)) {
      return narrow(and, new ArrayList<>(columns));
    }
    ValueTest test = ValueTest.of(condition);
    if (isOfValues(test)) {
      return valuesOf(test.subject(), columns).fractionIn(test.whenTrue());
    }
    return switch (condition) {
      case Literal _ -> condition.equals(Literal.TRUE) ? 1 : 0;
      case Expression.Not not -> 1 - of(not.operand(), columns);
      case Expression.Or or -> {
        double none = 1;
        for (Expression operand : or.operands()) {
          none *= 1 - of(operand, columns);
        }
        yield 1 - none;
      }
      case Comparison(ComparisonOperator operator, Expression left, Expression right) -> {
        double equal =
            Overlap.of(List.of(valuesOf(left, columns)), List.of(valuesOf(right, columns)), 1)
                .keys();
        yield switch (operator) {
          case EQUAL, NULL_SAFE_EQUAL -> equal;
          case NOT_EQUAL -> Math.max(INEQUALITY, 1 - equal);
          default -> INEQUALITY;
        };
      }
      case Call _ -> SEARCH;
      default -> INEQUALITY;
    };
  }

  /// The same, and replaces the columns with what the condition leaves of them.
  static double narrow(Expression condition, List<ColumnEstimate> columns) {
    double fraction = 1;
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      ValueTest test = ValueTest.of(conjunct);
      if (isOfValues(test) && test.subject() instanceof Column column) {
        ColumnEstimate before = columns.get(column.index());
        fraction *= before.fractionIn(test.whenTrue());
        columns.set(column.index(), before.within(test.whenTrue()));
      } else {
        fraction *= of(conjunct, columns);
      }
    }
    return fraction;
  }

  public static ColumnEstimate valuesOf(Expression expression, List<ColumnEstimate> columns) {
    return switch (expression) {
      case Column column -> columns.get(column.index());
      case Literal literal ->
          ColumnEstimate.ofFew(1).withNullFraction(literal.value().isNull() ? 1 : 0);
      case Expression.Cast cast when Coercions.keepsValue(cast.input().type(), cast.type()) ->
          valuesOf(cast.input(), columns);
      case Expression.Condition _ -> ColumnEstimate.ofFew(2);
      case Expression.Case choice when isLabels(choice) ->
          ColumnEstimate.ofFew(choice.branches().size() + 1);
      default -> computed(expression, columns);
    };
  }

  /// A function may merge values, as `substr` and `year` do, so only a bound is known.
  private static ColumnEstimate computed(Expression expression, List<ColumnEstimate> columns) {
    List<ColumnEstimate> read = expression.columns().stream().mapToObj(columns::get).toList();
    double distinct = Estimate.combinations(read);
    if (expression instanceof Call call && call.function().declaration().range().length == 2) {
      long[] range = call.function().declaration().range();
      distinct = Math.min(distinct, (double) range[1] - range[0] + 1);
    }
    return ColumnEstimate.unknown(distinct);
  }

  private static boolean isLabels(Expression.Case choice) {
    return choice.otherwise() instanceof Literal
        && choice.branches().stream().allMatch(branch -> branch.result() instanceof Literal);
  }

  private static boolean isOneTest(Expression condition) {
    return isOfValues(ValueTest.of(condition));
  }

  private static boolean isOfValues(ValueTest test) {
    return test.subject() instanceof Column || test.subject().type().kind() != TypeKind.BOOLEAN;
  }
}
