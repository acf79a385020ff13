package dev.sheaf.exec.eval;

import com.google.common.base.Utf8;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/// Words the error for a row that an expression could not compute.
final class RowErrors {
  private RowErrors() {}

  static SheafException of(Expression expression, List<Value> arguments) {
    List<Expression> operands = expression.children();
    IntFunction<String> describe =
        index -> ValueText.describe(arguments.get(index), operands.get(index).type());
    DataType type = expression.type();
    if (expression instanceof Expression.Cast || expression instanceof Expression.Assignment) {
      DataType from = operands.getFirst().type();
      boolean overflow = from.isNumeric() && type.isNumeric();
      boolean malformed =
          type.isText()
              && arguments.getFirst() instanceof Value.Bytes(byte[] bytes)
              && !Utf8.isWellFormed(bytes);
      String value =
          malformed
              ? ValueText.describe(arguments.getFirst(), DataType.VARBINARY)
              : describe.apply(0);
      String problem =
          expression instanceof Expression.Assignment(Expression _, Field column)
              ? "Cannot store %s in column %s of type %s".formatted(value, column.name(), type)
              : "Cannot cast %s to %s".formatted(value, type);
      String reason =
          malformed
              ? ": it is not UTF-8"
              : type.isText() || type.kind() == TypeKind.VARBINARY
                  ? ": it is too long"
                  : overflow ? ": it is out of range" : "";
      return new SheafException(
          overflow ? ErrorCode.NUMERIC_OVERFLOW : ErrorCode.INVALID_VALUE, problem + reason);
    }
    List<Expression> placeholders = new ArrayList<>();
    operands.forEach(
        each -> placeholders.add(new Expression.Column(placeholders.size(), each.type())));
    String written = expression.withChildren(placeholders).toSql(describe);
    return type.isNumeric() || (type.kind() == TypeKind.ARRAY && type.part(0).isNumeric())
        ? new SheafException(ErrorCode.NUMERIC_OVERFLOW, written + " does not fit " + type)
        : new SheafException(ErrorCode.INVALID_VALUE, written + " gives no valid " + type);
  }
}
