package dev.sheaf.exec.arrow;

import com.google.common.base.Strings;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// The mapping between SQL types and Arrow types. Results use only the plain Arrow types that every
/// client reads; uploads may use any that a SQL type can hold exactly.
public final class ArrowTypes {
  private ArrowTypes() {}

  public static Schema toArrow(List<Field> fields) {
    return new Schema(fields.stream().map(field -> toArrow(field, Map.of())).toList());
  }

  public static org.apache.arrow.vector.types.pojo.Field toArrow(
      Field field, Map<String, String> metadata) {
    FieldType type = new FieldType(field.nullable(), toArrow(field.type()), null, metadata);
    return new org.apache.arrow.vector.types.pojo.Field(field.name(), type, List.of());
  }

  public static ArrowType toArrow(DataType type) {
    return switch (type.kind()) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT, SMALLINT, INT, BIGINT -> new ArrowType.Int(8 * width(type), true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 8 * width(type));
      case CHAR, VARCHAR -> ArrowType.Utf8.INSTANCE;
      case VARBINARY -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case DATETIME -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 8 * width(type));
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  /// The SQL type that holds every value of an Arrow type.
  ///
  /// @param column names the column in the error if there is none
  public static DataType fromArrow(ArrowType type, String column) {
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
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  private static boolean isSupported(ArrowType.Decimal decimal) {
    return decimal.getPrecision() >= Math.max(1, decimal.getScale())
        && decimal.getPrecision() <= DataType.MAX_DECIMAL_DIGITS
        && decimal.getScale() >= 0
        && (decimal.getBitWidth() == 128 || decimal.getBitWidth() == 256);
  }
}
