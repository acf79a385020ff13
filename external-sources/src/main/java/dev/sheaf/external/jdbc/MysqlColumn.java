package dev.sheaf.external.jdbc;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.file.VectorWriter;
import dev.sheaf.planner.catalog.Names;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;

/// A column of a MySQL or MariaDB table.
///
/// @param sourceType as that names it, without its length
record MysqlColumn(Field field, String sourceType) {
  /// Those with no type of their own here come as the source's text or bytes.
  static MysqlColumn of(String name, String type, boolean isUnsigned, int precision, int scale) {
    DataType own =
        switch (type) {
          case "tinyint" -> isUnsigned ? DataType.SMALLINT : DataType.TINYINT;
          case "smallint", "year" -> isUnsigned ? DataType.INT : DataType.SMALLINT;
          case "mediumint" -> DataType.INT;
          case "int" -> isUnsigned ? DataType.BIGINT : DataType.INT;
          case "bigint" -> isUnsigned ? DataType.decimal(20, 0) : DataType.BIGINT;
          case "bit" -> precision == 1 ? DataType.BOOLEAN : DataType.decimal(20, 0);
          case "decimal" ->
              precision <= DataType.MAX_DECIMAL_DIGITS
                  ? DataType.decimal(precision, scale)
                  : DataType.VARCHAR;
          case "float" -> DataType.FLOAT;
          case "double" -> DataType.DOUBLE;
          case "date" -> DataType.DATE;
          case "datetime" -> DataType.DATETIME;
          case "timestamp" -> DataType.TIMESTAMPTZ;
          case "time" -> DataType.TIME;
          case "binary",
              "varbinary",
              "tinyblob",
              "blob",
              "mediumblob",
              "longblob",
              "geometry",
              "point",
              "linestring",
              "polygon",
              "multipoint",
              "multilinestring",
              "multipolygon",
              "geometrycollection",
              "geomcollection",
              "vector" ->
              DataType.VARBINARY;
          default -> DataType.VARCHAR;
        };
    return new MysqlColumn(new Field(name, own, true), type);
  }

  String quoted() {
    return Names.quote(field.name());
  }

  /// As text, a date such as 0000-00-00 is refused by name, where the driver would make it NULL.
  String selected() {
    return switch (sourceType) {
      case "bit", "year" -> "CAST(" + quoted() + " AS UNSIGNED)";
      case "date", "datetime", "timestamp", "time" -> "CAST(" + quoted() + " AS CHAR)";
      default -> quoted();
    };
  }

  /// Whether the source compares its values just as Sheaf does.
  boolean isExactNumber() {
    return (field.type().isInteger() || field.type().isDecimal())
        && !sourceType.equals("bit")
        && !sourceType.equals("year");
  }

  void read(ResultSet rows, int position, VectorWriter into) throws SQLException {
    DataType type = field.type();
    if (type.isFloatingPoint()) {
      double real =
          type.equals(DataType.FLOAT) ? rows.getFloat(position) : rows.getDouble(position);
      add(Double.doubleToRawLongBits(real), rows, into);
    } else if (type.isInteger() || type.equals(DataType.BOOLEAN)) {
      add(rows.getLong(position), rows, into);
    } else if (type.equals(DataType.VARBINARY)) {
      byte[] bytes = rows.getBytes(position);
      add(bytes == null ? Value.NULL : Value.of(bytes), into);
    } else {
      String text = rows.getString(position);
      add(text == null ? Value.NULL : type.isText() ? Value.of(text) : parse(text), into);
    }
  }

  private Value parse(String text) {
    return ValueText.tryParse(text, field.type(), ZoneOffset.UTC)
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.INVALID_VALUE,
                    "Column %s has '%s', which is no %s"
                        .formatted(field.name(), text, field.type())));
  }

  private static void add(long number, ResultSet rows, VectorWriter into) throws SQLException {
    if (rows.wasNull()) {
      into.addNull();
    } else {
      into.add(number);
    }
  }

  private static void add(Value value, VectorWriter into) {
    switch (value) {
      case Value.Null _ -> into.addNull();
      case Value.Int(long number) -> into.add(number);
      case Value.Real(double real) -> into.add(Double.doubleToRawLongBits(real));
      case Value.Wide(BigInteger number) ->
          into.add(number.shiftRight(Long.SIZE).longValue(), number.longValue());
      case Value.Bytes(byte[] bytes) -> into.add(bytes, 0, bytes.length);
    }
  }
}
