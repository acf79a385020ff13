package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Outer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A comparison of a subquery's own row with its outer row: `inner operator outer`.
record Link(Expression inner, ComparisonOperator operator, Expression outer) {
  /// Any comparison whose sides read one row each. The outer side may be a constant.
  static Optional<Link> comparison(Expression condition) {
    if (condition instanceof Comparison(ComparisonOperator operator, Expression a, Expression b)
        && condition.isDeterministic()) {
      if (isInner(a) && b.columns().isEmpty()) {
        return Optional.of(new Link(a, operator, b));
      }
      if (isInner(b) && a.columns().isEmpty()) {
        return Optional.of(new Link(b, operator.mirrored(), a));
      }
    }
    return Optional.empty();
  }

  /// An equality with the outer row. It divides the inner rows into groups, of which an outer row
  /// asks for one.
  static Optional<Link> equality(Expression condition) {
    return comparison(condition)
        .filter(link -> isEquality(link.operator) && Outers.occurIn(link.outer));
  }

  /// Null-safe equalities of `outers` with the columns that start at `first`.
  static List<Expression> toColumns(List<Outer> outers, int first) {
    return IntStream.range(0, outers.size())
        .<Expression>mapToObj(
            at ->
                new Comparison(
                    ComparisonOperator.NULL_SAFE_EQUAL,
                    new Column(first + at, outers.get(at).type()),
                    outers.get(at)))
        .toList();
  }

  static boolean isEquality(ComparisonOperator operator) {
    return operator == ComparisonOperator.EQUAL || operator == ComparisonOperator.NULL_SAFE_EQUAL;
  }

  /// The same comparison, of another inner side.
  Expression on(Expression otherInner) {
    return new Comparison(operator, otherInner, outer);
  }

  private static boolean isInner(Expression side) {
    return !side.columns().isEmpty() && !Outers.occurIn(side);
  }
}
