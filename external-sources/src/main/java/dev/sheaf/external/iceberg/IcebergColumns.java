package dev.sheaf.external.iceberg;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.slice.TableColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/// Gives an Iceberg table's columns and values Sheaf's types.
///
/// @param mapping names the columns of files that have no field ids, if the table has one
record IcebergColumns(@Nullable NameMapping mapping) {
  TableColumn of(Types.NestedField field) {
    Type type = field.type();
    List<String> names = storedNames(field.fieldId());
    if (type.isNestedType()) {
      if (field.initialDefault() != null) {
        return TableColumn.unsupported(field.name(), "nested, with a default");
      }
      TypeKind kind =
          type.isStructType() ? TypeKind.STRUCT : type.isListType() ? TypeKind.ARRAY : TypeKind.MAP;
      return TableColumn.nested(
          field.name(),
          kind,
          field.fieldId(),
          names,
          type.asNestedType().fields().stream().map(this::of).toList());
    }
    return flat(type)
        .map(
            flat ->
                new TableColumn(
                    new Field(field.name(), flat, true),
                    field.fieldId(),
                    names,
                    valueOf(field.initialDefault()),
                    List.of(),
                    ""))
        .orElseGet(() -> TableColumn.unsupported(field.name(), type.toString()));
  }

  /// From the form in which Iceberg holds it, where dates and times are numbers as in Sheaf.
  static Value valueOf(@Nullable Object value) {
    return switch (value) {
      case null -> Value.NULL;
      case Boolean flag -> Value.of(flag.booleanValue());
      case BigDecimal decimal -> Value.of(decimal.unscaledValue());
      case Float _, Double _ -> Value.of(((Number) value).doubleValue());
      case Number integer -> Value.of(integer.longValue());
      case ByteBuffer bytes -> Value.of(ByteBuffers.toByteArray(bytes));
      case byte[] bytes -> Value.of(bytes);
      default -> Value.of(value.toString());
    };
  }

  /// A column that the mapping lacks was added after the files that need it.
  private List<String> storedNames(int id) {
    if (mapping == null) {
      return List.of();
    }
    MappedField mapped = mapping.find(id);
    return mapped == null || mapped.names().isEmpty() ? List.of("") : List.copyOf(mapped.names());
  }

  private static Optional<DataType> flat(Type type) {
    return Optional.ofNullable(
        switch (type.typeId()) {
          case BOOLEAN -> DataType.BOOLEAN;
          case INTEGER -> DataType.INT;
          case LONG -> DataType.BIGINT;
          case FLOAT -> DataType.FLOAT;
          case DOUBLE -> DataType.DOUBLE;
          case DATE -> DataType.DATE;
          case TIME -> DataType.TIME;
          case TIMESTAMP ->
              ((Types.TimestampType) type).shouldAdjustToUTC()
                  ? DataType.TIMESTAMPTZ
                  : DataType.DATETIME;
          case STRING, UUID -> DataType.VARCHAR;
          case FIXED, BINARY -> DataType.VARBINARY;
          case DECIMAL ->
              DataType.decimal(
                  ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
          default -> null;
        });
  }
}
