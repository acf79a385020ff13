package dev.sheaf.external.delta;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.slice.TableColumn;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.List;
import java.util.Optional;

/// Gives a Delta table's columns Sheaf's types.
///
/// @param mapping the table's `delta.columnMapping.mode`
record DeltaColumns(String mapping) {
  List<TableColumn> of(StructType schema) {
    return schema.fields().stream().map(this::of).toList();
  }

  private TableColumn of(StructField field) {
    String stored =
        mapping.equals("none")
            ? field.getName()
            : field.getMetadata().getString("delta.columnMapping.physicalName");
    int id =
        mapping.equals("id")
            ? Math.toIntExact(field.getMetadata().getLong("delta.columnMapping.id"))
            : TableColumn.NO_ID;
    return of(field.getName(), id, stored, field.getDataType());
  }

  private TableColumn of(String name, int id, String stored, io.delta.kernel.types.DataType type) {
    List<TableColumn> parts =
        switch (type) {
          case StructType struct -> of(struct);
          case ArrayType array -> List.of(of(name, TableColumn.NO_ID, "", array.getElementType()));
          case MapType map ->
              List.of(
                  of(name, TableColumn.NO_ID, "", map.getKeyType()),
                  of(name, TableColumn.NO_ID, "", map.getValueType()));
          default -> List.of();
        };
    TypeKind nesting =
        type instanceof StructType
            ? TypeKind.STRUCT
            : type instanceof ArrayType ? TypeKind.ARRAY : TypeKind.MAP;
    return parts.isEmpty()
        ? flat(type)
            .map(
                flat ->
                    new TableColumn(
                        new Field(name, flat, true), id, List.of(stored), Value.NULL, parts, ""))
            .orElseGet(() -> TableColumn.unsupported(name, type.toString()))
        : TableColumn.nested(name, nesting, id, List.of(stored), parts);
  }

  private static Optional<DataType> flat(io.delta.kernel.types.DataType type) {
    return Optional.ofNullable(
        switch (type) {
          case BooleanType _ -> DataType.BOOLEAN;
          case ByteType _ -> DataType.TINYINT;
          case ShortType _ -> DataType.SMALLINT;
          case IntegerType _ -> DataType.INT;
          case LongType _ -> DataType.BIGINT;
          case FloatType _ -> DataType.FLOAT;
          case DoubleType _ -> DataType.DOUBLE;
          case DecimalType decimal -> DataType.decimal(decimal.getPrecision(), decimal.getScale());
          case StringType string when string.equals(StringType.STRING) -> DataType.VARCHAR;
          case BinaryType _ -> DataType.VARBINARY;
          case DateType _ -> DataType.DATE;
          case TimestampType _ -> DataType.TIMESTAMPTZ;
          case TimestampNTZType _ -> DataType.DATETIME;
          default -> null;
        });
  }
}
