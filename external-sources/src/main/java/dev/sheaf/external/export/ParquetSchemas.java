package dev.sheaf.external.export;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/// The Parquet types of Sheaf's own.
final class ParquetSchemas {
  static final int WIDE_BYTES = 16;

  private ParquetSchemas() {}

  static MessageType of(List<Field> fields) {
    return new MessageType("schema", optional(fields));
  }

  private static List<Type> optional(List<Field> fields) {
    return fields.stream()
        .map(field -> of(field.name(), field.type(), Type.Repetition.OPTIONAL))
        .toList();
  }

  private static Type of(String name, DataType type, Type.Repetition repetition) {
    Function<PrimitiveTypeName, Types.PrimitiveBuilder<PrimitiveType>> stored =
        kind -> Types.primitive(kind, repetition);
    Types.Builder<?, ? extends Type> builder =
        switch (type.kind()) {
          case NULL -> stored.apply(INT32).as(LogicalTypeAnnotation.unknownType());
          case BOOLEAN -> stored.apply(BOOLEAN);
          case TINYINT -> stored.apply(INT32).as(LogicalTypeAnnotation.intType(8));
          case SMALLINT -> stored.apply(INT32).as(LogicalTypeAnnotation.intType(16));
          case INT -> stored.apply(INT32);
          case BIGINT -> stored.apply(INT64);
          case FLOAT -> stored.apply(FLOAT);
          case DOUBLE -> stored.apply(DOUBLE);
          case DECIMAL ->
              (type.isWide()
                      ? stored.apply(FIXED_LEN_BYTE_ARRAY).length(WIDE_BYTES)
                      : stored.apply(type.precision() <= 9 ? INT32 : INT64))
                  .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
          // Most readers have no decimal of 39 digits.
          case CHAR, VARCHAR, LARGEINT ->
              stored.apply(BINARY).as(LogicalTypeAnnotation.stringType());
          case JSON -> stored.apply(BINARY).as(LogicalTypeAnnotation.jsonType());
          case VARBINARY, HLL, BITMAP -> stored.apply(BINARY);
          case DATE -> stored.apply(INT32).as(LogicalTypeAnnotation.dateType());
          case TIME -> stored.apply(INT64).as(LogicalTypeAnnotation.timeType(false, MICROS));
          case DATETIME, TIMESTAMPTZ ->
              stored
                  .apply(INT64)
                  .as(
                      LogicalTypeAnnotation.timestampType(
                          type.kind() == TypeKind.TIMESTAMPTZ, MICROS));
          case STRUCT ->
              Types.buildGroup(repetition).addFields(optional(type.fields()).toArray(Type[]::new));
          case ARRAY ->
              Types.buildGroup(repetition)
                  .as(LogicalTypeAnnotation.listType())
                  .addField(
                      new GroupType(Type.Repetition.REPEATED, "list", optional(type.fields())));
          case MAP ->
              Types.buildGroup(repetition)
                  .as(LogicalTypeAnnotation.mapType())
                  .addField(
                      new GroupType(
                          Type.Repetition.REPEATED,
                          "key_value",
                          of("key", type.part(0), Type.Repetition.REQUIRED),
                          of("value", type.part(1), Type.Repetition.OPTIONAL)));
        };
    return builder.named(name);
  }
}
