package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.StatementTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Recognises the expressions that never fall as one integer-backed operand rises.
final class Monotonicity {
  private Monotonicity() {}

  /// That operand, if the others are constant. The expression is NULL only where an operand is.
  static Optional<Expression> input(Expression expression, StatementTime time) {
    int position =
        switch (expression) {
          case Expression.Call call -> call.function().declaration().risesWith();
          case Expression.Cast(Expression input, DataType type, boolean orNull) ->
              !orNull && keepsOrder(input.type(), type, time) ? 0 : -1;
          default -> -1;
        };
    if (position < 0) {
      return Optional.empty();
    }
    List<Expression> others = new ArrayList<>(expression.children());
    Expression input = others.remove(position);
    return others.stream().allMatch(ConstantFolder::isConstant)
        ? Optional.of(input)
        : Optional.empty();
  }

  private static boolean keepsOrder(DataType from, DataType to, StatementTime time) {
    if (Coercions.isExact(from)) {
      return to.isInteger() || to.isDecimal();
    }
    // A wall clock goes back when summer time ends.
    return Coercions.hasDate(from)
        && Coercions.hasDate(to)
        && (!Coercions.usesZone(from, to) || time.zone().getRules().isFixedOffset());
  }
}
