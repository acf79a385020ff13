package dev.sheaf.planner.bind;

import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.planner.syntax.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Infers the types of the `?` marks among an expression's operands, by building the expression
/// over untyped placeholders and seeing what they are cast to.
final class MarkTypes {
  private MarkTypes() {}

  static Expression placeholder(int position) {
    return new Column(~position, DataType.NULL);
  }

  /// By position among the operands. A mark of which nothing is known gets the type of NULL.
  static Map<Integer, DataType> infer(
      Term.Form form, List<Expression> operands, Function<List<Expression>, Expression> builder) {
    Map<Integer, DataType> types = new HashMap<>();
    DataType unknown =
        form instanceof Term.Arithmetic(ArithmeticOperator operator)
            ? beside(operands, operator)
            : form == Term.Operator.NEGATE ? DataType.DOUBLE : DataType.NULL;
    for (int position = 0; position < operands.size(); position++) {
      if (operands.get(position) instanceof Column column && column.index() < 0) {
        types.put(position, unknown);
      }
    }
    if (unknown.kind() == TypeKind.NULL) {
      collect(builder.apply(operands), types);
    }
    return types;
  }

  /// A factor or a divisor of an integer is often a fraction.
  private static DataType beside(List<Expression> operands, ArithmeticOperator operator) {
    boolean scales =
        operator == ArithmeticOperator.MULTIPLY || operator == ArithmeticOperator.DIVIDE;
    return operands.stream()
        .map(Expression::type)
        .filter(type -> type.isDecimal() || (type.isInteger() && !scales))
        .findFirst()
        .orElse(DataType.DOUBLE);
  }

  private static void collect(Expression expression, Map<Integer, DataType> types) {
    if (expression instanceof Expression.Cast(Column column, DataType type, boolean _)
        && column.index() < 0) {
      types.put(~column.index(), type);
    }
    expression.children().forEach(child -> collect(child, types));
  }
}
