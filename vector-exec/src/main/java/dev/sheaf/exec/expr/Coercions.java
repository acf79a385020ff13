package dev.sheaf.exec.expr;

import dev.sheaf.exec.nested.Layout;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/// Which types become which, by CAST or by themselves.
public final class Coercions {
  /// The cost of a cast that never happens by itself.
  static final int NEVER = 1_000_000;

  private Coercions() {}

  public static boolean canCast(DataType from, DataType to) {
    if (from.isNested() && to.isNested()) {
      return allParts(from, to, Coercions::canCast);
    }
    if (from.kind() == to.kind() || from.kind() == TypeKind.NULL) {
      return true;
    }
    if (from.contains(Coercions::isSketch) || to.contains(Coercions::isSketch)) {
      return isSketch(from)
          ? to.equals(DataType.VARBINARY)
          : isSketch(to) && from.kind() == TypeKind.VARBINARY;
    }
    if (from.isText() || to.isText()) {
      return to.kind() != TypeKind.NULL;
    }
    if (from.kind() == TypeKind.JSON) {
      return to.kind() != TypeKind.NULL && to.kind() != TypeKind.VARBINARY;
    }
    return switch (to.kind()) {
      case BOOLEAN, FLOAT, DOUBLE, DECIMAL -> isNumberOrBoolean(from);
      case TINYINT, SMALLINT, INT, BIGINT, LARGEINT ->
          isNumberOrBoolean(from)
              || from.kind() == TypeKind.DATE
              || from.kind() == TypeKind.DATETIME;
      case DATE, DATETIME -> hasDate(from) || from.isInteger();
      case TIMESTAMPTZ, TIME -> hasDate(from);
      case JSON -> from.kind() != TypeKind.VARBINARY;
      case NULL, CHAR, VARCHAR, VARBINARY, ARRAY, MAP, STRUCT, HLL, BITMAP -> false;
    };
  }

  /// The type that values of both types become when they meet, as in the branches of a CASE.
  public static Optional<DataType> commonType(DataType left, DataType right) {
    if (left.equals(right)) {
      return Optional.of(left);
    }
    if (left.isNested() && right.isNested()) {
      List<DataType> parts = new ArrayList<>();
      return allParts(left, right, (a, b) -> commonType(a, b).map(parts::add).isPresent())
          ? Optional.of(left.withParts(parts))
          : Optional.empty();
    }
    DataType earlier = left.kind().compareTo(right.kind()) <= 0 ? left : right;
    DataType later = left.kind().compareTo(right.kind()) <= 0 ? right : left;
    if (earlier.kind() == TypeKind.NULL) {
      return Optional.of(later);
    }
    if (isNumberOrBoolean(later)) {
      if (earlier.isFloatingPoint() || later.isFloatingPoint()) {
        return Optional.of(DataType.DOUBLE);
      }
      return Optional.of(later.isDecimal() ? commonDecimal(asDecimal(earlier), later) : later);
    }
    if (later.isText()) {
      return Optional.of(DataType.VARCHAR);
    }
    if (later.kind() == TypeKind.VARBINARY && earlier.physical() == PhysicalType.BYTES) {
      return Optional.of(DataType.VARBINARY);
    }
    boolean fits =
        (earlier.isText() && canCast(earlier, later)) || (hasDate(earlier) && hasDate(later));
    return fits ? Optional.of(later) : Optional.empty();
  }

  /// Whether the cast cannot fail and leaves the physical value as it is.
  public static boolean keepsValue(DataType from, DataType to) {
    if (from.equals(to)) {
      return true;
    }
    if (from.isNested()) {
      return allParts(
          from, to, (a, b) -> keepsValue(a, b) && Layout.widthOf(a) == Layout.widthOf(b));
    }
    if (isSketch(from)) {
      return to.equals(DataType.VARBINARY);
    }
    if (from.isText() && (to.isText() || to.kind() == TypeKind.VARBINARY)) {
      return to.precision() == 0
          || (to.isText() && from.precision() != 0 && from.precision() <= to.precision());
    }
    if (isExact(from) && to.isDecimal()) {
      return from.kind() != TypeKind.LARGEINT
          && from.scale() == to.scale()
          && asDecimal(from).precision() <= to.precision();
    }
    if (isExact(from) && to.isInteger()) {
      return !from.isDecimal() && from.kind().compareTo(to.kind()) <= 0;
    }
    return from.kind() == TypeKind.FLOAT && to.kind() == TypeKind.DOUBLE;
  }

  /// Whether the type is an integer, a decimal or a boolean, which counts as 0 or 1.
  public static boolean isExact(DataType type) {
    return type.isInteger() || type.isDecimal() || type.kind() == TypeKind.BOOLEAN;
  }

  /// The decimal type that holds every value of an exact type, but for the largest LARGEINTs.
  public static DataType asDecimal(DataType exact) {
    return switch (exact.kind()) {
      case BOOLEAN -> DataType.decimal(1, 0);
      case TINYINT -> DataType.decimal(3, 0);
      case SMALLINT -> DataType.decimal(5, 0);
      case INT -> DataType.decimal(10, 0);
      case BIGINT -> DataType.decimal(19, 0);
      case LARGEINT -> DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0);
      default -> exact;
    };
  }

  /// Keeps every place, so past 38 digits the largest values overflow.
  public static DataType commonDecimal(DataType left, DataType right) {
    int scale = Math.max(left.scale(), right.scale());
    int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
    return DataType.decimal(Math.min(DataType.MAX_DECIMAL_DIGITS, whole + scale), scale);
  }

  /// Whether the result of the cast depends on the session's time zone.
  public static boolean usesZone(DataType from, DataType to) {
    if (from.isNested() && to.isNested()) {
      return !allParts(from, to, (a, b) -> !usesZone(a, b));
    }
    return from.contains(DataType.TIMESTAMPTZ::equals) != to.contains(DataType.TIMESTAMPTZ::equals);
  }

  /// What a string is read as, to be compared with an exact number.
  static DataType decimalForText(DataType exact) {
    if (exact.kind() == TypeKind.LARGEINT) {
      return exact;
    }
    int spare = DataType.MAX_DECIMAL_DIGITS - asDecimal(exact).precision();
    return DataType.decimal(DataType.MAX_DECIMAL_DIGITS, exact.scale() + Math.min(spare, 18));
  }

  /// How reluctantly an argument becomes a function's parameter. The cheapest overload wins.
  static int cost(DataType from, TypeKind to) {
    if (from.kind() == to || (from.isText() && to == TypeKind.VARCHAR)) {
      return 0;
    }
    if (from.kind() == TypeKind.NULL) {
      return 1;
    }
    boolean large = from.kind() == TypeKind.LARGEINT;
    boolean whole = (from.isInteger() && !large) || from.kind() == TypeKind.BOOLEAN;
    return switch (to) {
      case BOOLEAN -> from.isNumeric() ? 30 : NEVER;
      case LARGEINT -> whole ? 2 : NEVER;
      case JSON -> from.isText() ? 8 : NEVER;
      case BIGINT -> whole ? 1 : from.isText() ? 12 : from.isNumeric() ? 30 : NEVER;
      case DECIMAL -> whole || large ? 3 : NEVER;
      case DOUBLE -> isNumberOrBoolean(from) ? 5 : from.isText() ? 10 : NEVER;
      case DATETIME -> hasDate(from) ? 2 : from.isText() ? 10 : NEVER;
      case TIMESTAMPTZ -> hasDate(from) ? 3 : from.isText() ? 11 : NEVER;
      case DATE -> hasDate(from) ? 6 : from.isText() ? 12 : NEVER;
      case TIME, VARBINARY -> from.isText() ? 13 : NEVER;
      case VARCHAR -> from.isNested() || isSketch(from) ? NEVER : 20;
      default -> NEVER;
    };
  }

  /// Whether nested types have one shape, and each pair of their parts passes the test.
  private static boolean allParts(
      DataType left, DataType right, BiPredicate<DataType, DataType> test) {
    int parts = left.fields().size();
    return left.kind() == right.kind()
        && parts == right.fields().size()
        && IntStream.range(0, parts).allMatch(i -> test.test(left.part(i), right.part(i)));
  }

  private static boolean isSketch(DataType type) {
    return type.kind() == TypeKind.HLL || type.kind() == TypeKind.BITMAP;
  }

  private static boolean isNumberOrBoolean(DataType type) {
    return type.isNumeric() || type.kind() == TypeKind.BOOLEAN;
  }

  public static boolean hasDate(DataType type) {
    return switch (type.kind()) {
      case DATE, DATETIME, TIMESTAMPTZ -> true;
      default -> false;
    };
  }
}
