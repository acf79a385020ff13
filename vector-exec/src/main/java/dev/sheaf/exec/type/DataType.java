package dev.sheaf.exec.type;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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

  /// How many arrays, maps and structs may be inside one another.
  public static final int MAX_DEPTH = 16;

  /// The most types that one nested type may hold, at all depths.
  public static final int MAX_PARTS = 10_000;

  public DataType {
    fields = List.copyOf(fields);
    if (!fields.isEmpty() && countParts(fields, 1) > MAX_PARTS) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED, "A type may not have more than " + MAX_PARTS + " fields");
    }
  }

  public DataType(TypeKind kind, int precision, int scale) {
    this(kind, precision, scale, List.of());
  }

  public static DataType array(DataType element) {
    return new DataType(TypeKind.ARRAY, 0, 0, List.of(new Field("element", element, true)));
  }

  public static DataType map(DataType key, DataType value) {
    if (!key.isComparable()) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH, "The key of a map cannot be " + key + ", which has no equality");
    }
    return new DataType(
        TypeKind.MAP, 0, 0, List.of(new Field("key", key, true), new Field("value", value, true)));
  }

  /// Any field may be NULL, whatever it declares.
  public static DataType struct(List<Field> fields) {
    return struct(
        fields.stream().map(Field::name).toList(), fields.stream().map(Field::type).toList());
  }

  public static DataType struct(List<String> names, List<DataType> types) {
    if (names.isEmpty()) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, "A STRUCT needs at least one field");
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new SheafException(
            ErrorCode.INVALID_STATEMENT, "A STRUCT cannot have two fields named " + name);
      }
      fields.add(new Field(name, types.get(fields.size()), true));
    }
    return new DataType(TypeKind.STRUCT, 0, 0, fields);
  }

  private static int countParts(List<Field> fields, int depth) {
    if (depth > MAX_DEPTH && !fields.isEmpty()) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED, "Types may not nest more than " + MAX_DEPTH + " deep");
    }
    int count = 0;
    for (Field field : fields) {
      count += 1 + countParts(field.type().fields, depth + 1);
    }
    return count;
  }

  /// The type of an array's elements (0), a map's keys (0) or values (1), or a struct's field.
  public DataType part(int index) {
    return fields.get(index).type();
  }

  /// The same kind of nested type, with the same names, over other parts.
  public DataType withParts(List<DataType> parts) {
    return switch (kind) {
      case ARRAY -> array(parts.getFirst());
      case MAP -> map(parts.getFirst(), parts.getLast());
      default -> struct(fields.stream().map(Field::name).toList(), parts);
    };
  }

  /// Whether this type, or any inside it, passes the test.
  public boolean contains(Predicate<DataType> test) {
    return test.test(this) || fields.stream().anyMatch(field -> field.type().contains(test));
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
      case TINYINT, SMALLINT, INT, BIGINT, LARGEINT -> true;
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
    if (isNested()) {
      return fields.stream().map(this::spell).collect(Collectors.joining(",", kind + "<", ">"));
    }
    if (isDecimal()) {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
    return precision == 0 ? kind.name() : kind + "(" + precision + ")";
  }

  private String spell(Field field) {
    if (kind != TypeKind.STRUCT) {
      return field.type().toString();
    }
    String name = field.name();
    boolean plain = name.matches("[A-Za-z_]\\w*");
    return (plain ? name : "`" + name.replace("`", "``") + "`") + " " + field.type();
  }
}
