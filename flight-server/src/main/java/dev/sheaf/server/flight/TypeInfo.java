package dev.sheaf.server.flight;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.Nullable;
import org.apache.arrow.flight.sql.impl.FlightSql.Searchable;
import org.apache.arrow.flight.sql.impl.FlightSql.XdbcDataType;
import org.apache.arrow.flight.sql.impl.FlightSql.XdbcDatetimeSubcode;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;

/// One row of the answer to GetXdbcTypeInfo, which describes Sheaf's types in ODBC's terms.
///
/// @param size the most digits or characters, or 0 if there is no such bound
/// @param parameters what CREATE TABLE takes in parentheses after the name
record TypeInfo(TypeKind kind, XdbcDataType code, int size, List<String> parameters) {

  /// In the protocol's order.
  static Stream<TypeInfo> all() {
    return Arrays.stream(TypeKind.values())
        .filter(kind -> kind != TypeKind.NULL)
        .map(TypeInfo::of)
        .sorted(
            Comparator.comparingInt((TypeInfo type) -> type.code.getNumber())
                .thenComparing(type -> type.kind.name()));
  }

  /// A type that ODBC lacks has the code of its form in a result, if there is one.
  private static TypeInfo of(TypeKind kind) {
    return switch (kind) {
      case BOOLEAN -> plain(kind, XdbcDataType.XDBC_BIT, 1);
      case TINYINT -> plain(kind, XdbcDataType.XDBC_TINYINT, 3);
      case SMALLINT -> plain(kind, XdbcDataType.XDBC_SMALLINT, 5);
      case INT -> plain(kind, XdbcDataType.XDBC_INTEGER, 10);
      case BIGINT -> plain(kind, XdbcDataType.XDBC_BIGINT, 19);
      case LARGEINT -> plain(kind, XdbcDataType.XDBC_VARCHAR, 40);
      case FLOAT -> plain(kind, XdbcDataType.XDBC_REAL, 7);
      case DOUBLE -> plain(kind, XdbcDataType.XDBC_DOUBLE, 15);
      case DECIMAL ->
          new TypeInfo(
              kind,
              XdbcDataType.XDBC_DECIMAL,
              DataType.MAX_DECIMAL_DIGITS,
              List.of("precision", "scale"));
      case CHAR -> new TypeInfo(kind, XdbcDataType.XDBC_CHAR, 0, List.of("length"));
      case VARCHAR -> new TypeInfo(kind, XdbcDataType.XDBC_VARCHAR, 0, List.of("length"));
      case VARBINARY -> new TypeInfo(kind, XdbcDataType.XDBC_VARBINARY, 0, List.of("length"));
      case DATE -> plain(kind, XdbcDataType.XDBC_DATE, 10);
      case TIME -> plain(kind, XdbcDataType.XDBC_TIME, 15);
      case DATETIME, TIMESTAMPTZ -> plain(kind, XdbcDataType.XDBC_TIMESTAMP, 26);
      case JSON -> plain(kind, XdbcDataType.XDBC_LONGVARCHAR, 0);
      case HLL, BITMAP -> plain(kind, XdbcDataType.XDBC_LONGVARBINARY, 0);
      case NULL, ARRAY, MAP, STRUCT -> plain(kind, XdbcDataType.XDBC_UNKNOWN_TYPE, 0);
    };
  }

  private static TypeInfo plain(TypeKind kind, XdbcDataType code, int size) {
    return new TypeInfo(kind, code, size, List.of());
  }

  /// Columns that do not apply are left NULL.
  void write(VectorSchemaRoot root, int row) {
    DataType type = new DataType(kind, 0, 0);
    Row out = new Row(root, row);
    out.set("type_name", kind.name());
    out.set("data_type", code.getNumber());
    out.set("nullable", Nullable.NULLABILITY_NULLABLE_VALUE);
    out.set("case_sensitive", type.isText());
    out.set("searchable", searchable(type).getNumber());
    out.set("fixed_prec_scale", false);
    if (size > 0) {
      out.set("column_size", size);
    }
    if (!parameters.isEmpty()) {
      out.set("create_params", parameters);
    }
    if (type.isNumeric()) {
      out.set("unsigned_attribute", false);
      out.set("auto_increment", false);
      out.set("num_prec_radix", 10);
    }
    if (type.isDecimal()) {
      out.set("minimum_scale", 0);
      out.set("maximum_scale", size);
    }
    XdbcDatetimeSubcode subcode = subcode();
    boolean isTime = subcode != XdbcDatetimeSubcode.XDBC_SUBCODE_UNKNOWN;
    out.set("sql_data_type", (isTime ? XdbcDataType.XDBC_DATETIME : code).getNumber());
    if (isTime) {
      out.set("datetime_subcode", subcode.getNumber());
    }
    if (isTime || type.isText() || kind == TypeKind.VARBINARY) {
      out.set("literal_prefix", kind == TypeKind.VARBINARY ? "x'" : "'");
      out.set("literal_suffix", "'");
    }
  }

  private XdbcDatetimeSubcode subcode() {
    return switch (code) {
      case XDBC_DATE -> XdbcDatetimeSubcode.XDBC_SUBCODE_DATE;
      case XDBC_TIME -> XdbcDatetimeSubcode.XDBC_SUBCODE_TIME;
      case XDBC_TIMESTAMP -> XdbcDatetimeSubcode.XDBC_SUBCODE_TIMESTAMP;
      default -> XdbcDatetimeSubcode.XDBC_SUBCODE_UNKNOWN;
    };
  }

  private static Searchable searchable(DataType type) {
    if (type.isText()) {
      return Searchable.SEARCHABLE_FULL;
    }
    return type.isComparable() ? Searchable.SEARCHABLE_BASIC : Searchable.SEARCHABLE_NONE;
  }

  private record Row(VectorSchemaRoot root, int row) {
    void set(String column, String text) {
      ((VarCharVector) root.getVector(column)).setSafe(row, text.getBytes(StandardCharsets.UTF_8));
    }

    void set(String column, int number) {
      ((IntVector) root.getVector(column)).setSafe(row, number);
    }

    void set(String column, boolean flag) {
      ((BitVector) root.getVector(column)).setSafe(row, flag ? 1 : 0);
    }

    void set(String column, List<String> texts) {
      ListVector lists = (ListVector) root.getVector(column);
      int start = lists.startNewValue(row);
      for (int i = 0; i < texts.size(); i++) {
        ((VarCharVector) lists.getDataVector())
            .setSafe(start + i, texts.get(i).getBytes(StandardCharsets.UTF_8));
      }
      lists.endValue(row, texts.size());
    }
  }
}
