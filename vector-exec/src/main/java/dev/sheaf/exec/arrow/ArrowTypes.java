package dev.sheaf.exec.arrow;

import com.google.common.base.Strings;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// The mapping between SQL types and Arrow types. Results use only the plain Arrow types that every
/// client reads; uploads may use any that a SQL type can hold exactly.
public final class ArrowTypes {
  private static final String EXTENSION_NAME = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;
  private static final String JSON_EXTENSION = "arrow.json";

  private ArrowTypes() {}

  public static Schema toArrow(List<Field> fields) {
    return new Schema(fields.stream().map(field -> toArrow(field, Map.of())).toList());
  }

  public static org.apache.arrow.vector.types.pojo.Field toArrow(
      Field field, Map<String, String> metadata) {
    DataType type = field.type();
    Map<String, String> entries = new HashMap<>(metadata);
    if (type.kind() == TypeKind.JSON) {
      entries.put(EXTENSION_NAME, JSON_EXTENSION);
      entries.put(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA, "");
    }
    var children = toArrow(exportedParts(type)).getFields();
    if (type.kind() == TypeKind.MAP) {
      FieldType pair = FieldType.notNullable(ArrowType.Struct.INSTANCE);
      children = List.of(new org.apache.arrow.vector.types.pojo.Field("entries", pair, children));
    }
    FieldType own = new FieldType(field.nullable(), toArrow(type), null, entries);
    return new org.apache.arrow.vector.types.pojo.Field(field.name(), own, children);
  }

  /// The parts of a nested type, as a result has them.
  static List<Field> exportedParts(DataType type) {
    return switch (type.kind()) {
      case ARRAY -> List.of(new Field("item", type.part(0), true));
      case MAP -> {
        // Only an empty map has keys of the type NULL, which Arrow's keys cannot have.
        DataType key = type.part(0).kind() == TypeKind.NULL ? DataType.VARCHAR : type.part(0);
        yield List.of(new Field("key", key, false), type.fields().getLast());
      }
      default -> type.fields();
    };
  }

  public static ArrowType toArrow(DataType type) {
    return switch (type.kind()) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT, SMALLINT, INT, BIGINT -> new ArrowType.Int(8 * width(type), true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 8 * width(type));
      case CHAR, VARCHAR, JSON, LARGEINT -> ArrowType.Utf8.INSTANCE;
      case VARBINARY, HLL, BITMAP -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case DATETIME -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 8 * width(type));
      case ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(/* keysSorted= */ false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }

  /// The SQL type that holds every value of an Arrow field.
  ///
  /// @param column names the column in the error if there is none
  static DataType fromArrow(
      org.apache.arrow.vector.types.pojo.Field field,
      DictionaryProvider dictionaries,
      String column) {
    return fromArrow(field, dictionaries, column, 0);
  }

  /// The fields that hold a list's elements, a map's keys and values, or a struct's fields.
  static List<org.apache.arrow.vector.types.pojo.Field> parts(
      org.apache.arrow.vector.types.pojo.Field field, String column) {
    var children = field.getChildren();
    if (field.getType() instanceof ArrowType.Struct) {
      return children;
    }
    boolean isMap = field.getType() instanceof ArrowType.Map;
    if (children.size() != 1 || (isMap && children.getFirst().getChildren().size() != 2)) {
      throw ArrowColumn.malformed(column, "its type has the wrong number of children");
    }
    return isMap ? children.getFirst().getChildren() : children;
  }

  static FieldVector dictionary(
      org.apache.arrow.vector.types.pojo.Field field, DictionaryProvider dictionaries) {
    return dictionaries.lookup(field.getDictionary().getId()).getVector();
  }

  private static DataType fromArrow(
      org.apache.arrow.vector.types.pojo.Field field,
      DictionaryProvider dictionaries,
      String column,
      int depth) {
    if (depth > DataType.MAX_DEPTH + 1) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "Column '%s' nests more than %d deep".formatted(column, DataType.MAX_DEPTH));
    }
    if (field.getDictionary() != null) {
      return fromArrow(dictionary(field, dictionaries).getField(), dictionaries, column, depth + 1);
    }
    Supplier<List<DataType>> parts =
        () ->
            parts(field, column).stream()
                .map(part -> fromArrow(part, dictionaries, column, depth + 1))
                .toList();
    return switch (field.getType()) {
      case ArrowType.List _, ArrowType.LargeList _, ArrowType.FixedSizeList _ ->
          DataType.array(parts.get().getFirst());
      case ArrowType.Map _ -> {
        List<DataType> pair = parts.get();
        yield DataType.map(pair.getFirst(), pair.getLast());
      }
      case ArrowType.Struct _ ->
          DataType.struct(
              field.getChildren().stream()
                  .map(part -> Strings.nullToEmpty(part.getName()))
                  .toList(),
              parts.get());
      default -> {
        DataType type = fromArrow(field.getType(), column);
        boolean json =
            type.isText() && JSON_EXTENSION.equals(field.getMetadata().get(EXTENSION_NAME));
        yield json ? DataType.JSON : type;
      }
    };
  }

  /// The same, for a type that has no children.
  static DataType fromArrow(ArrowType type, String column) {
    return switch (type) {
      case ArrowType.Null _ -> DataType.NULL;
      case ArrowType.Bool _ -> DataType.BOOLEAN;
      case ArrowType.Int integer ->
          switch (integer.getIsSigned() ? integer.getBitWidth() : 2 * integer.getBitWidth()) {
            case 8 -> DataType.TINYINT;
            case 16 -> DataType.SMALLINT;
            case 32 -> DataType.INT;
            case 64 -> DataType.BIGINT;
            default -> DataType.decimal(20, 0);
          };
      case ArrowType.FloatingPoint real ->
          real.getPrecision() == FloatingPointPrecision.DOUBLE ? DataType.DOUBLE : DataType.FLOAT;
      case ArrowType.Decimal decimal when isSupported(decimal) ->
          DataType.decimal(decimal.getPrecision(), decimal.getScale());
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> DataType.VARCHAR;
      case ArrowType.Binary _,
          ArrowType.LargeBinary _,
          ArrowType.BinaryView _,
          ArrowType.FixedSizeBinary _ ->
          DataType.VARBINARY;
      case ArrowType.Date _ -> DataType.DATE;
      case ArrowType.Time _ -> DataType.TIME;
      case ArrowType.Duration _ -> DataType.BIGINT;
      case ArrowType.Timestamp timestamp ->
          Strings.isNullOrEmpty(timestamp.getTimezone()) ? DataType.DATETIME : DataType.TIMESTAMPTZ;
      default ->
          throw new SheafException(
              ErrorCode.NOT_SUPPORTED,
              "Column '%s' has the Arrow type %s, which no SQL type holds; cast it before sending"
                  .formatted(column, type));
    };
  }

  /// The bytes that a value takes in a result's data buffer, or 0 if that is not a whole number.
  static int width(DataType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN, CHAR, VARCHAR, VARBINARY -> 0;
      case TINYINT -> 1;
      case SMALLINT -> 2;
      case INT, FLOAT, DATE -> 4;
      case BIGINT, DOUBLE, DATETIME, TIMESTAMPTZ, TIME -> 8;
      case DECIMAL -> 16;
      case LARGEINT, JSON, HLL, BITMAP, ARRAY, MAP, STRUCT -> 0;
    };
  }

  private static boolean isSupported(ArrowType.Decimal decimal) {
    return decimal.getPrecision() >= Math.max(1, decimal.getScale())
        && decimal.getPrecision() <= DataType.MAX_DECIMAL_DIGITS
        && decimal.getScale() >= 0
        && (decimal.getBitWidth() == 128 || decimal.getBitWidth() == 256);
  }
}
