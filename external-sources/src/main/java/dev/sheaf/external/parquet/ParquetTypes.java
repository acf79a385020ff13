package dev.sheaf.external.parquet;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/// Which Sheaf type holds each flat Parquet type. An annotation that is unknown, or does not suit
/// the stored type, is ignored.
final class ParquetTypes {
  private static final TimeUnit MILLIS = TimeUnit.MILLIS(new MilliSeconds());
  private static final TimeUnit MICROS = TimeUnit.MICROS(new MicroSeconds());

  private record Mapping(DataType type, Conversion conversion) {}

  private ParquetTypes() {}

  static ParquetColumn columnOf(
      SchemaElement element, String name, int chunk, ParquetColumn.Levels levels) {
    LogicalType logical = logicalType(element);
    if (element.getConverted_type() == ConvertedType.INTERVAL) {
      return new ParquetColumn.Unsupported(name, "an interval");
    }
    if (logical.isSetDECIMAL()
        && logical.getDECIMAL().getPrecision() > DataType.MAX_DECIMAL_DIGITS) {
      return new ParquetColumn.Unsupported(name, "a decimal of more than 38 digits");
    }
    Type stored = element.getType();
    int length = fixedLength(element);
    Mapping mapping =
        switch (stored) {
          case BOOLEAN -> new Mapping(DataType.BOOLEAN, Conversion.SAME);
          case FLOAT -> new Mapping(DataType.FLOAT, Conversion.FLOAT);
          case DOUBLE -> new Mapping(DataType.DOUBLE, Conversion.SAME);
          case INT96 -> new Mapping(DataType.DATETIME, Conversion.INT96_TIMESTAMP);
          case INT32, INT64 -> ofInteger(logical, stored == Type.INT64);
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBytes(logical, length);
        };
    return new ParquetColumn.Flat(
        new Field(name, mapping.type(), true), chunk, levels, stored, length, mapping.conversion());
  }

  private static Mapping ofInteger(LogicalType logical, boolean isLong) {
    if (logical.isSetDECIMAL()) {
      return new Mapping(decimal(logical.getDECIMAL()), Conversion.SAME);
    }
    if (logical.isSetDATE()) {
      return new Mapping(DataType.DATE, Conversion.SAME);
    }
    if (logical.isSetTIME()) {
      return new Mapping(DataType.TIME, toMicros(logical.getTIME().getUnit()));
    }
    if (logical.isSetTIMESTAMP()) {
      TimestampType timestamp = logical.getTIMESTAMP();
      return new Mapping(
          timestamp.isIsAdjustedToUTC() ? DataType.TIMESTAMPTZ : DataType.DATETIME,
          toMicros(timestamp.getUnit()));
    }
    boolean unsigned = logical.isSetINTEGER() && !logical.getINTEGER().isIsSigned();
    if (isLong) {
      return unsigned
          ? new Mapping(DataType.decimal(20, 0), Conversion.UNSIGNED_64)
          : new Mapping(DataType.BIGINT, Conversion.SAME);
    }
    int bits = logical.isSetINTEGER() ? logical.getINTEGER().getBitWidth() : Integer.SIZE;
    DataType type =
        switch (unsigned ? 2 * bits : bits) {
          case 8 -> DataType.TINYINT;
          case 16 -> DataType.SMALLINT;
          case 32 -> DataType.INT;
          default -> DataType.BIGINT;
        };
    return new Mapping(type, unsigned ? Conversion.UNSIGNED_32 : Conversion.SAME);
  }

  private static Mapping ofBytes(LogicalType logical, int length) {
    if (logical.isSetDECIMAL()) {
      return new Mapping(decimal(logical.getDECIMAL()), Conversion.BIG_ENDIAN_DECIMAL);
    }
    if (logical.isSetJSON()) {
      return new Mapping(DataType.JSON, Conversion.JSON);
    }
    if (logical.isSetSTRING() || logical.isSetENUM()) {
      return new Mapping(DataType.VARCHAR, Conversion.TEXT);
    }
    if (logical.isSetUUID() && length == 16) {
      return new Mapping(DataType.VARCHAR, Conversion.UUID);
    }
    if (logical.isSetFLOAT16() && length == 2) {
      return new Mapping(DataType.FLOAT, Conversion.HALF_FLOAT);
    }
    return new Mapping(DataType.VARBINARY, Conversion.BINARY);
  }

  private static DataType decimal(DecimalType decimal) {
    int precision = decimal.getPrecision();
    int scale = decimal.getScale();
    Damage.check(precision > 0 && scale >= 0 && scale <= precision, "a decimal type is malformed");
    return DataType.decimal(precision, scale);
  }

  private static Conversion toMicros(TimeUnit unit) {
    if (unit.isSetMILLIS()) {
      return Conversion.MILLIS;
    }
    Damage.check(unit.isSetMICROS() || unit.isSetNANOS(), "a unit of time is unknown");
    return unit.isSetNANOS() ? Conversion.NANOS : Conversion.SAME;
  }

  private static int fixedLength(SchemaElement element) {
    return switch (element.getType()) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> {
        Damage.check(element.getType_length() > 0, "a fixed-length column has no length");
        yield element.getType_length();
      }
    };
  }

  /// The annotation in its present form, whichever way the writer put it.
  private static LogicalType logicalType(SchemaElement element) {
    if (element.isSetLogicalType()) {
      return element.getLogicalType();
    }
    return switch (element.getConverted_type()) {
      case UTF8, ENUM -> LogicalType.STRING(new StringType());
      case JSON -> LogicalType.JSON(new JsonType());
      case DECIMAL ->
          LogicalType.DECIMAL(new DecimalType(element.getScale(), element.getPrecision()));
      case DATE -> LogicalType.DATE(new DateType());
      case TIME_MILLIS -> LogicalType.TIME(new TimeType(true, MILLIS));
      case TIME_MICROS -> LogicalType.TIME(new TimeType(true, MICROS));
      case TIMESTAMP_MILLIS -> LogicalType.TIMESTAMP(new TimestampType(true, MILLIS));
      case TIMESTAMP_MICROS -> LogicalType.TIMESTAMP(new TimestampType(true, MICROS));
      case INT_8 -> integer(8, true);
      case INT_16 -> integer(16, true);
      case UINT_8 -> integer(8, false);
      case UINT_16 -> integer(16, false);
      case UINT_32 -> integer(32, false);
      case UINT_64 -> integer(64, false);
      case null, default -> new LogicalType();
    };
  }

  private static LogicalType integer(int bits, boolean signed) {
    return LogicalType.INTEGER(new IntType((byte) bits, signed));
  }
}
