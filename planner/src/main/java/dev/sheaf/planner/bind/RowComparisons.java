package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import java.util.List;
import java.util.stream.IntStream;

/// Compares lists of values, as in `(a, b) < (1, 2)`.
final class RowComparisons {
  /// Each value of an ordering comparison nests its condition deeper.
  private static final int MAX_ORDERED_VALUES = 32;

  private RowComparisons() {}

  static Expression compare(
      ComparisonOperator operator, List<Expression> left, List<Expression> right) {
    if (left.size() != right.size()) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH,
          "A row of %d values cannot be compared with one of %d"
              .formatted(left.size(), right.size()));
    }
    return switch (operator) {
      case EQUAL, NULL_SAFE_EQUAL -> Expressions.and(pairs(operator, left, right));
      case NOT_EQUAL -> Expressions.or(pairs(operator, left, right));
      case LESS, LESS_OR_EQUAL -> ordered(operator, ComparisonOperator.LESS, left, right);
      case GREATER, GREATER_OR_EQUAL -> ordered(operator, ComparisonOperator.GREATER, left, right);
    };
  }

  static Expression negated(
      ComparisonOperator operator, List<Expression> left, List<Expression> right) {
    return switch (operator) {
      case EQUAL -> compare(ComparisonOperator.NOT_EQUAL, left, right);
      case NOT_EQUAL -> compare(ComparisonOperator.EQUAL, left, right);
      case LESS -> compare(ComparisonOperator.GREATER_OR_EQUAL, left, right);
      case LESS_OR_EQUAL -> compare(ComparisonOperator.GREATER, left, right);
      case GREATER -> compare(ComparisonOperator.LESS_OR_EQUAL, left, right);
      case GREATER_OR_EQUAL -> compare(ComparisonOperator.LESS, left, right);
      case NULL_SAFE_EQUAL -> Expressions.not(compare(operator, left, right));
    };
  }

  private static List<Expression> pairs(
      ComparisonOperator operator, List<Expression> left, List<Expression> right) {
    return IntStream.range(0, left.size())
        .<Expression>mapToObj(at -> Expressions.compare(operator, left.get(at), right.get(at)))
        .toList();
  }

  /// The first pair that differs decides.
  private static Expression ordered(
      ComparisonOperator last,
      ComparisonOperator strict,
      List<Expression> left,
      List<Expression> right) {
    if (left.size() > MAX_ORDERED_VALUES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s compares rows of at most %d values".formatted(last.symbol(), MAX_ORDERED_VALUES));
    }
    Expression result = Expressions.compare(last, left.getLast(), right.getLast());
    for (int at = left.size() - 2; at >= 0; at--) {
      Expression ties = Expressions.compare(ComparisonOperator.EQUAL, left.get(at), right.get(at));
      result =
          Expressions.or(
              List.of(
                  Expressions.compare(strict, left.get(at), right.get(at)),
                  Expressions.and(List.of(ties, result))));
    }
    return result;
  }
}
