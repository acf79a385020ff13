package dev.sheaf.exec.type;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.List;

/// A SQL type.
///
/// @param precision a decimal's digits, or a string's greatest length, where 0 means no bound
/// @param scale a decimal's digits after the point
/// @param fields an array's element, a map's key and value, or a struct's fields
public record DataType(TypeKind kind, int precision, int scale, List<Field> fields) {
  public static final int MAX_DECIMAL_DIGITS = 38;

  public static final DataType NULL = of(TypeKind.NULL);
  public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final DataType TINYINT = of(TypeKind.TINYINT);
  public static final DataType SMALLINT = of(TypeKind.SMALLINT);
  public static final DataType INT = of(TypeKind.INT);
  public static final DataType BIGINT = of(TypeKind.BIGINT);
  public static final DataType FLOAT = of(TypeKind.FLOAT);
  public static final DataType DOUBLE = of(TypeKind.DOUBLE);
  public static final DataType VARCHAR = of(TypeKind.VARCHAR);
  public static final DataType VARBINARY = of(TypeKind.VARBINARY);
  public static final DataType DATE = of(TypeKind.DATE);
  public static final DataType DATETIME = of(TypeKind.DATETIME);
  public static final DataType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final DataType TIME = of(TypeKind.TIME);

  public static final DataType LARGEINT = of(TypeKind.LARGEINT);
  public static final DataType JSON = of(TypeKind.JSON);
  public static final DataType HLL = of(TypeKind.HLL);
  public static final DataType BITMAP = of(TypeKind.BITMAP);

  public DataType {
    fields = List.copyOf(fields);
  }

  public DataType(TypeKind kind, int precision, int scale) {
    this(kind, precision, scale, List.of());
  }

  public static DataType array(DataType element) {
    return new DataType(TypeKind.ARRAY, 0, 0, List.of(new Field("element", element, true)));
  }

  public static DataType map(DataType key, DataType value) {
    return new DataType(
        TypeKind.MAP, 0, 0, List.of(new Field("key", key, true), new Field("value", value, true)));
  }

  public static DataType struct(List<Field> fields) {
    return new DataType(TypeKind.STRUCT, 0, 0, fields);
  }

  public boolean isNested() {
    return kind == TypeKind.ARRAY || kind == TypeKind.MAP || kind == TypeKind.STRUCT;
  }

  /// Whether values have an order and an equality, which are those of their physical form.
  public boolean isComparable() {
    return switch (kind) {
      case JSON, HLL, BITMAP -> false;
      default -> fields.stream().allMatch(field -> field.type().isComparable());
    };
  }

  private static DataType of(TypeKind kind) {
    return new DataType(kind, 0, 0);
  }

  public static DataType decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_DECIMAL_DIGITS || scale < 0 || scale > precision) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "DECIMAL(%d,%d) is not a type: the precision is 1 to 38, and the scale 0 to the precision"
              .formatted(precision, scale));
    }
    return new DataType(TypeKind.DECIMAL, precision, scale);
  }

  public static DataType varchar(int characters) {
    return new DataType(TypeKind.VARCHAR, characters, 0);
  }

  public PhysicalType physical() {
    return kind.physical();
  }

  public boolean isInteger() {
    return switch (kind) {
      case TINYINT, SMALLINT, INT, BIGINT -> true;
      default -> false;
    };
  }

  public boolean isDecimal() {
    return kind == TypeKind.DECIMAL;
  }

  public boolean isFloatingPoint() {
    return physical() == PhysicalType.REAL;
  }

  public boolean isNumeric() {
    return isInteger() || isDecimal() || isFloatingPoint();
  }

  public boolean isText() {
    return kind == TypeKind.CHAR || kind == TypeKind.VARCHAR;
  }

  /// Whether a value of this type may need more than 64 bits.
  public boolean isWide() {
    return kind == TypeKind.LARGEINT || (isDecimal() && precision > 18);
  }

  /// The type as SQL spells it.
  @Override
  public String toString() {
    if (isDecimal()) {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
    return precision == 0 ? kind.name() : kind + "(" + precision + ")";
  }
}
