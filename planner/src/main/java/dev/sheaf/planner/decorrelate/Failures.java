package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Outer;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import java.util.Optional;

/// Finds what can raise an error, and so should not see rows that the query does not ask for.
final class Failures {
  private Failures() {}

  /// Whether the types leave room for an overflow or a failed cast.
  static boolean mayFail(Expression expression) {
    return expression.anyMatch(
        node ->
            switch (node) {
              case Expression.Cast cast -> !cast.orNull() && readsRow(cast) && !widens(cast);
              case Expression.Arithmetic arithmetic -> mayOverflow(arithmetic);
              default -> false;
            });
  }

  /// Whether an expression of the plan may fail, or a scalar subquery in it have two rows.
  static boolean mayFail(Plan plan) {
    return Plans.anyMatch(
        plan,
        node ->
            mayHaveTwoRows(node) || Plans.expressions(node).stream().anyMatch(Failures::mayFail));
  }

  static boolean mayHaveTwoRows(Plan node) {
    return node instanceof Plan.Apply apply
        && apply.kind() == JoinKind.SINGLE
        && !Plans.hasAtMostOneRow(apply.right());
  }

  /// Whether a conjunct may overtake others. One that may be the key of a join always does, since
  /// the join would be a cross product without it.
  static boolean mayRunEarly(Expression conjunct) {
    return !mayFail(conjunct)
        || (conjunct instanceof Comparison equal
            && Link.isEquality(equal.operator())
            && readsRow(equal.left())
            && readsRow(equal.right()));
  }

  private static boolean readsRow(Expression expression) {
    return expression.anyMatch(node -> node instanceof Column || node instanceof Outer);
  }

  private static boolean widens(Expression.Cast cast) {
    DataType from = cast.input().type();
    DataType to = cast.type();
    if (from.isText()) {
      return Coercions.keepsValue(from, to);
    }
    if (Coercions.isExact(from) && to.isDecimal()) {
      return wholeDigits(from) <= wholeDigits(to) && from.scale() <= to.scale();
    }
    return to.equals(DataType.VARCHAR)
        || (from.isNumeric() && to.equals(DataType.BOOLEAN))
        || Coercions.commonType(from, to).equals(Optional.of(to));
  }

  private static boolean mayOverflow(Expression.Arithmetic arithmetic) {
    DataType type = arithmetic.type();
    if (type.isFloatingPoint() || !readsRow(arithmetic)) {
      return false;
    }
    if (arithmetic.left().type().isFloatingPoint()) {
      return true;
    }
    int left = wholeDigits(arithmetic.left().type());
    int right = wholeDigits(arithmetic.right().type());
    int needed =
        switch (arithmetic.operator()) {
          case ADD, SUBTRACT -> Math.max(left, right) + 1;
          case MULTIPLY -> left + right;
          case DIVIDE, INTEGER_DIVIDE -> left + arithmetic.right().type().scale();
          case MODULO -> 0;
        };
    // Narrower integers widen, and a BIGINT holds only some numbers of its most digits.
    return type.isDecimal()
        ? needed > wholeDigits(type)
        : needed >= wholeDigits(DataType.BIGINT)
            && Math.max(left, right) > wholeDigits(DataType.INT);
  }

  private static int wholeDigits(DataType exact) {
    DataType decimal = Coercions.asDecimal(exact);
    return decimal.isDecimal()
        ? decimal.precision() - decimal.scale()
        : DataType.MAX_DECIMAL_DIGITS + 1;
  }
}
