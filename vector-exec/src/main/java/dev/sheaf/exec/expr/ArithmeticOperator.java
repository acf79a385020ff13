package dev.sheaf.exec.expr;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;

/// The arithmetic operators, and the types that they return.
public enum ArithmeticOperator {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  /// The quotient, rounded towards zero.
  INTEGER_DIVIDE("DIV"),
  /// The remainder, which has the sign of the dividend.
  MODULO("%");

  private final String symbol;

  ArithmeticOperator(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  /// The type of the result for two numbers.
  DataType resultType(DataType left, DataType right) {
    if (this == INTEGER_DIVIDE) {
      boolean large = left.kind() == TypeKind.LARGEINT || right.kind() == TypeKind.LARGEINT;
      return large && left.isInteger() && right.isInteger() ? DataType.LARGEINT : DataType.BIGINT;
    }
    if (left.isFloatingPoint() || right.isFloatingPoint()) {
      return DataType.DOUBLE;
    }
    if (left.isDecimal() || right.isDecimal()) {
      return decimalType(Coercions.asDecimal(left), Coercions.asDecimal(right));
    }
    DataType wider = left.kind().compareTo(right.kind()) >= 0 ? left : right;
    return switch (this) {
      case DIVIDE -> DataType.DOUBLE;
      case MODULO -> wider;
      default ->
          switch (wider.kind()) {
            case TINYINT -> DataType.SMALLINT;
            case SMALLINT -> DataType.INT;
            case LARGEINT -> wider;
            default -> DataType.BIGINT;
          };
    };
  }

  private DataType decimalType(DataType left, DataType right) {
    int most = DataType.MAX_DECIMAL_DIGITS;
    if (this == DIVIDE) {
      return DataType.decimal(most, Math.max(left.scale(), Math.min(left.scale() + 6, 12)));
    }
    if (this != MULTIPLY) {
      DataType common = Coercions.commonDecimal(left, right);
      int carry = this == MODULO ? 0 : 1;
      return DataType.decimal(Math.min(most, common.precision() + carry), common.scale());
    }
    int scale = left.scale() + right.scale();
    if (scale > most) {
      throw new SheafException(
          ErrorCode.NUMERIC_OVERFLOW,
          "%s * %s needs more than 38 decimal places; cast an operand to fewer, or to DOUBLE"
              .formatted(left, right));
    }
    return DataType.decimal(Math.min(most, left.precision() + right.precision()), scale);
  }
}
