package dev.sheaf.planner.logic;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Coalesce;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Condition;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.Prefix;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// What may go wrong if an expression meets rows that it would not have met where it was written.
public final class Hazards {
  private Hazards() {}

  /// Whether the expression neither fails nor depends on chance, and so may go anywhere.
  public static boolean isHarmless(Expression expression) {
    return !expression.anyMatch(node -> !isHarmlessNode(node));
  }

  /// Whether the expression reads text as some other type. Tables often hold text that only some of
  /// their rows mean that way, so such a failure is likely where an overflow is not.
  public static boolean parsesText(Expression expression) {
    return expression.anyMatch(Hazards::isParse);
  }

  /// A weaker condition that passes the rows whose text the given one could not parse.
  public static Optional<Expression> tolerant(Expression condition) {
    List<Expression> alternatives = new ArrayList<>();
    Expression lenient =
        condition.rewrite(
            node -> {
              if (node instanceof Cast(Column text, DataType type, boolean _) && isParse(node)) {
                Expression attempt = new Cast(text, type, /* orNull= */ true);
                alternatives.add(Expressions.isNull(attempt));
                return attempt;
              }
              return node;
            });
    alternatives.add(lenient);
    return parsesText(lenient) ? Optional.empty() : Optional.of(Expressions.or(alternatives));
  }

  private static boolean isParse(Expression node) {
    return node instanceof Cast cast
        && cast.input().type().physical() == PhysicalType.BYTES
        && !isHarmlessCast(cast);
  }

  private static boolean isHarmlessNode(Expression node) {
    return switch (node) {
      case Column _, Literal _, Condition _, Case _, Coalesce _ -> true;
      case Cast cast -> isHarmlessCast(cast);
      case Arithmetic arithmetic -> hasRoom(arithmetic);
      // A function that states its range is a part of a date, or the like.
      case Call call ->
          !call.function().isVolatile()
              && (Prefix.of(call).isPresent() || call.function().declaration().range().length > 0);
      default -> false;
    };
  }

  private static boolean isHarmlessCast(Cast cast) {
    DataType from = cast.input().type();
    DataType to = cast.type();
    if (cast.orNull() || Coercions.keepsValue(from, to)) {
      return true;
    }
    if (Coercions.isExact(from) && to.isDecimal()) {
      DataType exact = Coercions.asDecimal(from);
      return exact.scale() <= to.scale()
          && exact.precision() - exact.scale() < to.precision() - to.scale();
    }
    return (from.isNumeric() && to.equals(DataType.DOUBLE))
        || (Coercions.hasDate(from) && Coercions.hasDate(to) && !Coercions.usesZone(from, to));
  }

  /// Whether the result's type was widened enough for any operands.
  private static boolean hasRoom(Arithmetic arithmetic) {
    DataType type = arithmetic.type();
    return switch (arithmetic.operator()) {
      case ADD, SUBTRACT, MULTIPLY ->
          type.isDecimal()
              ? type.precision() < DataType.MAX_DECIMAL_DIGITS
              : type.isInteger()
                  && !arithmetic.left().type().equals(type)
                  && !arithmetic.right().type().equals(type);
      case MODULO -> type.isInteger();
      case DIVIDE, INTEGER_DIVIDE -> false;
    };
  }
}
