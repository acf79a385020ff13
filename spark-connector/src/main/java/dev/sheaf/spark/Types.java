package dev.sheaf.spark;

import java.sql.Struct;
import java.sql.Time;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;

/** Spark's types beside Sheaf's, in their Arrow form and by their SQL names. */
final class Types {
  private static final String TYPE_NAME = "ARROW:FLIGHT:SQL:TYPE_NAME";

  private record Plain(DataType spark, ArrowType arrow, String sql) {}

  private static final List<Plain> PLAIN =
      List.of(
          new Plain(DataTypes.BooleanType, ArrowType.Bool.INSTANCE, "BOOLEAN"),
          new Plain(DataTypes.ByteType, new ArrowType.Int(8, true), "TINYINT"),
          new Plain(DataTypes.ShortType, new ArrowType.Int(16, true), "SMALLINT"),
          new Plain(DataTypes.IntegerType, new ArrowType.Int(32, true), "INT"),
          new Plain(DataTypes.LongType, new ArrowType.Int(64, true), "BIGINT"),
          new Plain(
              DataTypes.FloatType,
              new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE),
              "FLOAT"),
          new Plain(
              DataTypes.DoubleType,
              new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE),
              "DOUBLE"),
          new Plain(DataTypes.StringType, ArrowType.Utf8.INSTANCE, "VARCHAR"),
          new Plain(DataTypes.BinaryType, ArrowType.Binary.INSTANCE, "VARBINARY"),
          new Plain(DataTypes.DateType, new ArrowType.Date(DateUnit.DAY), "DATE"),
          new Plain(
              DataTypes.TimestampNTZType,
              new ArrowType.Timestamp(org.apache.arrow.vector.types.TimeUnit.MICROSECOND, null),
              "DATETIME"),
          new Plain(
              DataTypes.TimestampType,
              new ArrowType.Timestamp(org.apache.arrow.vector.types.TimeUnit.MICROSECOND, "UTC"),
              "TIMESTAMPTZ"),
          new Plain(DataTypes.NullType, ArrowType.Null.INSTANCE, "VARCHAR"));

  private Types() {}

  /** Every column may be NULL here: the server checks that, and fills in numbered columns. */
  static StructType toSpark(List<Field> fields) {
    return DataTypes.createStructType(
        fields.stream()
            .map(field -> DataTypes.createStructField(field.getName(), toSpark(field), true))
            .toList());
  }

  static DataType toSpark(Field field) {
    ArrowType type = field.getType();
    List<Field> parts = field.getChildren();
    return switch (type.getTypeID()) {
      case Decimal ->
          DataTypes.createDecimalType(
              ((ArrowType.Decimal) type).getPrecision(), ((ArrowType.Decimal) type).getScale());
      case Time -> DataTypes.StringType;
      case List -> DataTypes.createArrayType(toSpark(parts.get(0)));
      case Map ->
          DataTypes.createMapType(
              toSpark(parts.get(0).getChildren().get(0)),
              toSpark(parts.get(0).getChildren().get(1)));
      case Struct -> toSpark(parts);
      default ->
          PLAIN.stream()
              .filter(plain -> plain.arrow.equals(type))
              .findFirst()
              .orElseThrow(
                  () -> new UnsupportedOperationException("Spark has no type for " + field))
              .spark;
    };
  }

  /**
   * Whether Sheaf compares the column's values as Spark does. It does not where Spark sees only
   * their text or bytes, and nested ones are left to Spark.
   */
  static boolean comparesAlike(Field field) {
    ArrowType type = field.getType();
    return !type.isComplex()
        && !(type instanceof ArrowType.Time || type instanceof ArrowType.Null)
        && !field.getMetadata().containsKey(TYPE_NAME);
  }

  static Field toArrow(String name, DataType type, boolean nullable) {
    ArrowType own;
    List<Field> parts = List.of();
    if (type instanceof DecimalType decimal) {
      own = new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    } else if (type instanceof ArrayType array) {
      own = ArrowType.List.INSTANCE;
      parts = List.of(toArrow("item", array.elementType(), true));
    } else if (type instanceof MapType map) {
      own = new ArrowType.Map(false);
      parts =
          List.of(
              new Field(
                  "entries",
                  FieldType.notNullable(ArrowType.Struct.INSTANCE),
                  List.of(
                      toArrow("key", map.keyType(), false),
                      toArrow("value", map.valueType(), true))));
    } else if (type instanceof StructType struct) {
      own = ArrowType.Struct.INSTANCE;
      parts =
          Stream.of(struct.fields())
              .map(field -> toArrow(field.name(), field.dataType(), true))
              .toList();
    } else {
      own = plain(type).arrow;
    }
    return new Field(name, new FieldType(nullable, own, null), parts);
  }

  static String toSql(DataType type) {
    if (type instanceof DecimalType decimal) {
      return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    if (type instanceof ArrayType array) {
      return "ARRAY<" + toSql(array.elementType()) + ">";
    }
    if (type instanceof MapType map) {
      return "MAP<" + toSql(map.keyType()) + ", " + toSql(map.valueType()) + ">";
    }
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field -> Sql.name(field.name()) + " " + toSql(field.dataType()))
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
    return plain(type).sql;
  }

  private static Plain plain(DataType type) {
    DataType bare =
        type instanceof CharType || type instanceof VarcharType ? DataTypes.StringType : type;
    return PLAIN.stream()
        .filter(plain -> plain.spark.equals(bare))
        .findFirst()
        .orElseThrow(
            () ->
                new UnsupportedOperationException(
                    "Sheaf has no type for " + type.sql() + "; cast it before writing"));
  }
}
