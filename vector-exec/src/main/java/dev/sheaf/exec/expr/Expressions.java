package dev.sheaf.exec.expr;

import com.google.errorprone.annotations.FormatMethod;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Assignment;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Coalesce;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.IntegerVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Builds SQL's operators and special forms: checks the operands' types, adds implicit casts and
/// works out the result's type. [Calls] does the same for functions.
public final class Expressions {
  /// BETWEEN and the like repeat an operand, so nesting them doubles the size at each level.
  private static final int LARGEST_REPEATED_OPERAND = 10_000;

  private Expressions() {}

  /// Has the narrowest integer type that holds the value.
  public static Literal literal(long value) {
    DataType type =
        switch (IntegerVector.widthFor(value, value)) {
          case 1 -> DataType.TINYINT;
          case 2 -> DataType.SMALLINT;
          case 4 -> DataType.INT;
          default -> DataType.BIGINT;
        };
    return new Literal(Value.of(value), type);
  }

  public static Literal literal(String text) {
    return new Literal(Value.of(text), DataType.VARCHAR);
  }

  /// A number as SQL writes it: an integer, a decimal, or with an exponent a double. So is one that
  /// is too long for the others.
  public static Literal number(String text) {
    Value real = ValueText.parse(text, DataType.DOUBLE);
    if (text.chars().anyMatch(Character::isLetter)) {
      return new Literal(real, DataType.DOUBLE);
    }
    BigDecimal exact = new BigDecimal(text.strip());
    if (text.indexOf('.') < 0 && exact.unscaledValue().bitLength() < 128) {
      Value whole = Value.of(exact.unscaledValue());
      return whole instanceof Value.Int(long value)
          ? literal(value)
          : new Literal(whole, DataType.LARGEINT);
    }
    int digits = Math.max(exact.precision(), exact.scale());
    if (digits > DataType.MAX_DECIMAL_DIGITS) {
      return new Literal(real, DataType.DOUBLE);
    }
    return new Literal(Value.of(exact.unscaledValue()), DataType.decimal(digits, exact.scale()));
  }

  public static Expression cast(Expression input, DataType type) {
    return cast(input, type, false);
  }

  public static Expression tryCast(Expression input, DataType type) {
    return cast(input, type, true);
  }

  /// The value as it is to be stored in a column.
  public static Expression assign(Expression input, Field column) {
    if (!Coercions.canCast(input.type(), column.type())) {
      throw mismatch(
          "Column %s is %s, and cannot take %s", column.name(), column.type(), input.type());
    }
    return new Assignment(input, column);
  }

  public static Expression arithmetic(
      ArithmeticOperator operator, Expression left, Expression right) {
    Expression first = asNumber(left, operator.symbol());
    Expression second = asNumber(right, operator.symbol());
    DataType type = operator.resultType(first.type(), second.type());
    if (type.isFloatingPoint()
        || first.type().isFloatingPoint()
        || second.type().isFloatingPoint()) {
      first = convert(first, DataType.DOUBLE);
      second = convert(second, DataType.DOUBLE);
    }
    return new Arithmetic(operator, first, second, type);
  }

  public static Expression negate(Expression operand) {
    Expression number = asNumber(operand, "-");
    DataType type = number.type();
    if (number instanceof Literal(Value value, DataType _) && !value.isNull()) {
      if (value instanceof Value.Real(double real)) {
        return new Literal(Value.of(-real), type);
      }
      if (type.scale() == 0) {
        return number(value.asBigInteger().negate().toString());
      }
      return new Literal(Value.of(value.asBigInteger().negate()), type);
    }
    return type.isFloatingPoint()
        ? arithmetic(ArithmeticOperator.MULTIPLY, literal(-1), number)
        : arithmetic(ArithmeticOperator.SUBTRACT, literal(0), number);
  }

  public static Comparison compare(ComparisonOperator operator, Expression left, Expression right) {
    Expression first = comparable(left, right.type());
    Expression second = comparable(right, left.type());
    if (Coercions.isExact(first.type()) && Coercions.isExact(second.type())) {
      return new Comparison(operator, first, second);
    }
    DataType common =
        Coercions.commonType(first.type(), second.type())
            .orElseThrow(
                () -> mismatch("Cannot compare %s with %s; use CAST", left.type(), right.type()));
    requireComparable(common, operator.symbol());
    return new Comparison(operator, convert(first, common), convert(second, common));
  }

  public static Expression between(Expression value, Expression low, Expression high) {
    return and(
        List.of(
            compare(ComparisonOperator.GREATER_OR_EQUAL, repeatable(value), low),
            compare(ComparisonOperator.LESS_OR_EQUAL, value, high)));
  }

  public static Expression in(Expression value, List<Expression> candidates) {
    // Candidates of different types may each need the value cast differently.
    Map<Expression, List<Expression>> byValue = new LinkedHashMap<>();
    for (Expression candidate : candidates) {
      Comparison equal = compare(ComparisonOperator.EQUAL, value, candidate);
      byValue.computeIfAbsent(equal.left(), _ -> new ArrayList<>()).add(equal.right());
    }
    List<Expression> tests = new ArrayList<>();
    byValue.forEach(
        (left, rights) -> tests.add(new In(tests.isEmpty() ? left : repeatable(left), rights)));
    return or(tests);
  }

  /// TRUE if there is no operand. Nested conjunctions are flattened.
  public static Expression and(List<? extends Expression> operands) {
    List<Expression> flat = new ArrayList<>();
    operands.forEach(operand -> flat.addAll(conjuncts(condition(operand))));
    return flat.size() > 1 ? new And(flat) : flat.isEmpty() ? Literal.TRUE : flat.getFirst();
  }

  /// FALSE if there is no operand. Nested disjunctions are flattened.
  public static Expression or(List<? extends Expression> operands) {
    List<Expression> flat = new ArrayList<>();
    for (Expression operand : operands) {
      flat.addAll(operand instanceof Or or ? or.operands() : List.of(condition(operand)));
    }
    return flat.size() > 1 ? new Or(flat) : flat.isEmpty() ? Literal.FALSE : flat.getFirst();
  }

  /// The conditions that must all hold for this one to, of which TRUE has none.
  public static List<Expression> conjuncts(Expression condition) {
    if (condition instanceof And(List<Expression> operands)) {
      return operands.stream().flatMap(operand -> conjuncts(operand).stream()).toList();
    }
    return condition.equals(Literal.TRUE) ? List.of() : List.of(condition);
  }

  public static Expression not(Expression operand) {
    return new Not(condition(operand));
  }

  public static Expression isNull(Expression operand) {
    return new IsNull(operand);
  }

  /// The expression as a BOOLEAN. A number is true unless it is zero.
  public static Expression condition(Expression expression) {
    DataType type = expression.type();
    if (!type.isNumeric() && type.kind() != TypeKind.BOOLEAN && type.kind() != TypeKind.NULL) {
      throw mismatch("A condition must be BOOLEAN, not %s", type);
    }
    return cast(expression, DataType.BOOLEAN);
  }

  /// `CASE WHEN condition THEN result ... ELSE otherwise END`. With no ELSE, pass NULL.
  public static Expression caseWhen(List<When> branches, Expression otherwise) {
    List<Expression> results = new ArrayList<>(branches.stream().map(When::result).toList());
    results.add(otherwise);
    DataType type = commonType(results);
    List<When> typed =
        branches.stream()
            .map(branch -> new When(condition(branch.condition()), cast(branch.result(), type)))
            .toList();
    return new Case(typed, cast(otherwise, type), type);
  }

  /// `CASE value WHEN candidate THEN result ... END`, where the candidates stand as conditions.
  public static Expression caseOf(Expression value, List<When> branches, Expression otherwise) {
    List<When> tests = new ArrayList<>();
    for (When branch : branches) {
      Expression test = compare(ComparisonOperator.EQUAL, repeatable(value), branch.condition());
      tests.add(new When(test, branch.result()));
    }
    return caseWhen(tests, otherwise);
  }

  public static Expression coalesce(List<Expression> operands) {
    DataType type = commonType(operands);
    return new Coalesce(operands.stream().map(operand -> cast(operand, type)).toList(), type);
  }

  /// The type that all the expressions can be cast to, or an error if there is none.
  public static DataType commonType(List<? extends Expression> expressions) {
    DataType common = DataType.NULL;
    for (Expression expression : expressions) {
      common = commonType(common, expression.type());
    }
    return common;
  }

  static DataType commonType(DataType left, DataType right) {
    return Coercions.commonType(left, right)
        .orElseThrow(() -> mismatch("%s and %s have no common type; use CAST", left, right));
  }

  static void requireComparable(DataType type, String operation) {
    if (!type.isComparable()) {
      throw mismatch(
          "%s compares values, and those of %s have no order or equality", operation, type);
    }
  }

  /// Casts only if that changes the physical value, so that columns stay bare where they can.
  static Expression convert(Expression input, DataType type) {
    return Coercions.keepsValue(input.type(), type) && input.type().kind() != TypeKind.NULL
        ? input
        : cast(input, type);
  }

  @FormatMethod
  static SheafException mismatch(String format, Object... arguments) {
    return new SheafException(ErrorCode.TYPE_MISMATCH, format.formatted(arguments));
  }

  private static Expression cast(Expression input, DataType type, boolean orNull) {
    if (input.type().equals(type)) {
      return input;
    }
    if (!Coercions.canCast(input.type(), type)) {
      throw mismatch("Cannot cast %s to %s", input.type(), type);
    }
    if (input instanceof Literal(Value value, DataType from)
        && (value.isNull() || Coercions.keepsValue(from, type))) {
      return new Literal(value, type);
    }
    return new Cast(input, type, orNull);
  }

  static Expression asNumber(Expression operand, String operator) {
    DataType type = operand.type();
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT, LARGEINT, DECIMAL, FLOAT, DOUBLE -> operand;
      case NULL, BOOLEAN -> cast(operand, DataType.TINYINT);
      case CHAR, VARCHAR ->
          operand instanceof Literal(Value.Bytes text, DataType _)
              ? number(text.text())
              : cast(operand, DataType.DOUBLE);
      case DATE, DATETIME, TIMESTAMPTZ ->
          throw mismatch(
              "%s takes numbers, not %s; use an INTERVAL, datediff or timestampdiff",
              operator, type);
      case JSON -> cast(operand, DataType.DOUBLE);
      case TIME, VARBINARY, ARRAY, MAP, STRUCT, HLL, BITMAP ->
          throw mismatch("%s takes numbers, not %s", operator, type);
    };
  }

  /// Reads a string as what it is compared with, without losing digits or a time of day.
  static Expression comparable(Expression operand, DataType other) {
    DataType type = operand.type();
    if (type.kind() == TypeKind.JSON && other.isComparable() && !other.isNested()) {
      return comparable(cast(operand, DataType.VARCHAR), other);
    }
    if (type.isText() && other.isNumeric()) {
      return operand instanceof Literal || other.isFloatingPoint()
          ? comparable(asNumber(operand, "="), other)
          : cast(operand, Coercions.decimalForText(other));
    }
    if (type.isText() && other.kind() == TypeKind.BOOLEAN) {
      return cast(operand, other);
    }
    if (type.isText() && other.kind() == TypeKind.DATE) {
      boolean dateOnly =
          operand instanceof Literal(Value.Bytes text, DataType _)
              && text.value().length <= "2000-01-01".length();
      return cast(operand, dateOnly ? DataType.DATE : DataType.DATETIME);
    }
    // The FLOAT that was stored from 0.1 equals 0.1.
    boolean fraction = operand instanceof Literal && type.scale() > 0;
    return fraction && other.kind() == TypeKind.FLOAT ? cast(operand, other) : operand;
  }

  static Expression repeatable(Expression operand) {
    if (isTooLarge(operand, new int[1])) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The operand of BETWEEN, IN, CASE, nullif or a lambda has more than %d parts; simplify it"
              .formatted(LARGEST_REPEATED_OPERAND));
    }
    return operand;
  }

  private static boolean isTooLarge(Expression operand, int[] counted) {
    return operand.anyMatch(
        node ->
            ++counted[0] > LARGEST_REPEATED_OPERAND
                || (node instanceof Expression.Mapping mapping
                    && mapping.bodies().stream().anyMatch(body -> isTooLarge(body, counted))));
  }
}
