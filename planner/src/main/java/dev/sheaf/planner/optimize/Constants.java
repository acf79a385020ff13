package dev.sheaf.planner.optimize;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.text.ValueText;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;

/// Evaluates the expressions of one statement that read no column.
public final class Constants {
  private final StatementTime time;

  public Constants(StatementTime time) {
    this.time = time;
  }

  public Expression.Literal evaluate(Expression expression) {
    return switch (expression) {
      case Expression.Literal literal -> literal;
      case Expression.Assignment(Expression.Literal literal, Field column) ->
          new Expression.Literal(
              literal.value().isNull()
                  ? Value.NULL
                  : ValueText.parse(
                      ValueText.format(literal.value(), literal.type()),
                      column.type(),
                      time.zone()),
              column.type());
      default -> throw new SheafException(ErrorCode.NOT_SUPPORTED, "Not a literal");
    };
  }

  Expression fold(Expression expression) {
    return expression;
  }
}
