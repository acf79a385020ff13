package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The aggregate functions, and the types that they return.
public enum AggregateFunction {
  /// Of no argument, the rows; of several, the rows in which none is NULL.
  COUNT,
  SUM,
  AVG,
  MIN,
  MAX,
  ANY_VALUE;

  public static Optional<AggregateFunction> named(String name) {
    return Arrays.stream(values())
        .filter(function -> function.name().equalsIgnoreCase(name))
        .findFirst();
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// The type of the result, or an error if the function does not take these arguments.
  public DataType resultType(List<DataType> arguments) {
    if (this == COUNT) {
      return DataType.BIGINT;
    }
    if (arguments.size() != 1) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH, sqlName() + " takes one argument, not " + arguments.size());
    }
    DataType type = arguments.getFirst();
    if (this != SUM && this != AVG) {
      return type;
    }
    if (type.isDecimal()) {
      int scale = this == SUM ? type.scale() : averageScale(type);
      return DataType.decimal(DataType.MAX_DECIMAL_DIGITS, scale);
    }
    if (!type.isNumeric() && type.kind() != TypeKind.BOOLEAN && type.kind() != TypeKind.NULL) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH, sqlName() + " takes a number, not " + type + "; use CAST");
    }
    return this == AVG || type.isFloatingPoint() ? DataType.DOUBLE : DataType.BIGINT;
  }

  /// Six more places, up to twelve, as in StarRocks, but never at the cost of whole digits.
  private static int averageScale(DataType type) {
    int wanted = Math.max(type.scale(), Math.min(type.scale() + 6, 12));
    return Math.min(wanted, DataType.MAX_DECIMAL_DIGITS - type.precision() + type.scale());
  }
}
