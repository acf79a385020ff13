package dev.sheaf.server.flight;

import com.google.protobuf.ByteString;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.server.information.Listing;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;

/// The Arrow schemas that describe results, tables and parameters to a client.
final class WireSchemas {
  static final String CATALOG = "default_catalog";

  /// Types that travel as plain text or bytes, so that only their name tells them apart.
  private static final Set<TypeKind> LOOKALIKES =
      EnumSet.of(TypeKind.LARGEINT, TypeKind.JSON, TypeKind.HLL, TypeKind.BITMAP);

  private WireSchemas() {}

  static Schema ofResult(List<Field> fields) {
    return schema(fields, field -> describe(field.type()));
  }

  static Schema ofTable(Listing table) {
    return schema(
        table.fields(),
        field ->
            describe(field.type())
                .catalogName(table.catalog())
                .schemaName(table.database())
                .tableName(table.name())
                .typeName(field.type().kind().name())
                .isAutoIncrement(false));
  }

  static Schema ofParameters(List<DataType> types) {
    return new Schema(
        IntStream.range(0, types.size())
            .mapToObj(
                i ->
                    org.apache.arrow.vector.types.pojo.Field.nullable(
                        "parameter_" + (i + 1), parameterType(types.get(i))))
            .toList());
  }

  static ByteString serialize(Schema schema) {
    return ByteString.copyFrom(schema.serializeAsMessage());
  }

  /// JDBC forces a value into the declared type without a check, so numbers are declared wide and
  /// checked here. It writes times as milliseconds whatever the unit. Types that it cannot write
  /// come as text.
  private static ArrowType parameterType(DataType type) {
    return switch (type.kind()) {
      case NULL, LARGEINT, JSON, ARRAY, MAP, STRUCT -> ArrowTypes.toArrow(DataType.VARCHAR);
      case TINYINT, SMALLINT, INT, BIGINT -> ArrowTypes.toArrow(DataType.BIGINT);
      case FLOAT, DOUBLE -> ArrowTypes.toArrow(DataType.DOUBLE);
      case DECIMAL ->
          ArrowTypes.toArrow(DataType.decimal(DataType.MAX_DECIMAL_DIGITS, type.scale()));
      case DATETIME -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");
      case TIME -> new ArrowType.Time(TimeUnit.MILLISECOND, Integer.SIZE);
      case BOOLEAN, CHAR, VARCHAR, VARBINARY, DATE -> ArrowTypes.toArrow(type);
      case HLL, BITMAP -> ArrowTypes.toArrow(DataType.VARBINARY);
    };
  }

  /// JDBC takes a column's precision and scale from here, not from its Arrow type.
  private static FlightSqlColumnMetadata.Builder describe(DataType type) {
    FlightSqlColumnMetadata.Builder metadata = new FlightSqlColumnMetadata.Builder();
    if (LOOKALIKES.contains(type.kind())) {
      metadata.typeName(type.kind().name());
    }
    if (type.precision() > 0) {
      metadata.precision(type.precision());
    }
    return type.isDecimal() ? metadata.scale(type.scale()) : metadata;
  }

  private static Schema schema(
      List<Field> fields, Function<Field, FlightSqlColumnMetadata.Builder> metadata) {
    return new Schema(
        fields.stream()
            .map(field -> ArrowTypes.toArrow(field, metadata.apply(field).build().getMetadataMap()))
            .toList());
  }
}
