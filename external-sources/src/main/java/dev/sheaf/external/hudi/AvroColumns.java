package dev.sheaf.external.hudi;

import com.google.common.base.Strings;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.external.slice.TableColumn;
import java.util.List;
import java.util.Optional;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/// Gives a Hudi table's columns Sheaf's types.
final class AvroColumns {
  private AvroColumns() {}

  static List<TableColumn> of(Schema record) {
    return record.getFields().stream().map(field -> of(field.name(), field.schema())).toList();
  }

  private static TableColumn of(String name, Schema declared) {
    List<Schema> kinds =
        declared.isUnion()
            ? declared.getTypes().stream()
                .filter(each -> each.getType() != Schema.Type.NULL)
                .toList()
            : List.of(declared);
    if (kinds.size() != 1) {
      return TableColumn.unsupported(name, "a union");
    }
    Schema schema = kinds.getFirst();
    String logical = Strings.nullToEmpty(schema.getProp(LogicalType.LOGICAL_TYPE_PROP));
    return switch (schema.getType()) {
      case RECORD ->
          logical.isEmpty()
              ? nested(name, TypeKind.STRUCT, of(schema))
              : TableColumn.unsupported(name, logical);
      case ARRAY -> nested(name, TypeKind.ARRAY, List.of(of(name, schema.getElementType())));
      case MAP ->
          nested(
              name,
              TypeKind.MAP,
              List.of(TableColumn.named(name, DataType.VARCHAR), of(name, schema.getValueType())));
      default ->
          flat(schema, logical)
              .map(type -> TableColumn.named(name, type))
              .orElseGet(() -> TableColumn.unsupported(name, schema.toString()));
    };
  }

  private static TableColumn nested(String name, TypeKind kind, List<TableColumn> parts) {
    return TableColumn.nested(name, kind, TableColumn.NO_ID, List.of(name), parts);
  }

  private static Optional<DataType> flat(Schema schema, String logical) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return decimal.getPrecision() > DataType.MAX_DECIMAL_DIGITS
          ? Optional.empty()
          : Optional.of(DataType.decimal(decimal.getPrecision(), decimal.getScale()));
    }
    return Optional.ofNullable(
        switch (logical.isEmpty() ? schema.getType().getName() : logical) {
          case "boolean" -> DataType.BOOLEAN;
          case "int" -> DataType.INT;
          case "long" -> DataType.BIGINT;
          case "float" -> DataType.FLOAT;
          case "double" -> DataType.DOUBLE;
          case "string", "enum", "uuid" -> DataType.VARCHAR;
          case "bytes", "fixed" -> DataType.VARBINARY;
          case "date" -> DataType.DATE;
          case "time-millis", "time-micros" -> DataType.TIME;
          case "timestamp-millis", "timestamp-micros" -> DataType.TIMESTAMPTZ;
          case "local-timestamp-millis", "local-timestamp-micros" -> DataType.DATETIME;
          default -> null;
        });
  }
}
