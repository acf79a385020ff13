package dev.sheaf.spark;

import java.util.List;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;

/** Copies Spark's values into one Arrow vector. Each position is written once, in order. */
interface ValueWriter {
  /** Returns about how many bytes the value takes. */
  long write(SpecializedGetters from, int ordinal, int position);

  static ValueWriter of(FieldVector vector) {
    ValueWriter present = ofPresent(vector);
    return (from, ordinal, position) ->
        from.isNullAt(ordinal) ? Long.BYTES : present.write(from, ordinal, position);
  }

  private static ValueWriter ofPresent(FieldVector vector) {
    if (vector instanceof VarCharVector strings) {
      return (from, ordinal, position) ->
          bytes(strings, position, from.getUTF8String(ordinal).getBytes());
    }
    if (vector instanceof VarBinaryVector blobs) {
      return (from, ordinal, position) -> bytes(blobs, position, from.getBinary(ordinal));
    }
    if (vector instanceof MapVector maps) {
      return ofMaps(maps);
    }
    if (vector instanceof ListVector lists) {
      return ofLists(lists);
    }
    if (vector instanceof StructVector structs) {
      return ofStructs(structs);
    }
    Setter setter = setterOf(vector);
    return (from, ordinal, position) -> {
      setter.set(from, ordinal, position);
      return Long.BYTES;
    };
  }

  interface Setter {
    void set(SpecializedGetters from, int ordinal, int position);
  }

  private static Setter setterOf(FieldVector vector) {
    return switch (vector.getMinorType()) {
      case NULL -> (from, ordinal, at) -> {};
      case BIT ->
          (from, ordinal, at) -> ((BitVector) vector).setSafe(at, from.getBoolean(ordinal) ? 1 : 0);
      case TINYINT ->
          (from, ordinal, at) -> ((TinyIntVector) vector).setSafe(at, from.getByte(ordinal));
      case SMALLINT ->
          (from, ordinal, at) -> ((SmallIntVector) vector).setSafe(at, from.getShort(ordinal));
      case INT -> (from, ordinal, at) -> ((IntVector) vector).setSafe(at, from.getInt(ordinal));
      case BIGINT ->
          (from, ordinal, at) -> ((BigIntVector) vector).setSafe(at, from.getLong(ordinal));
      case FLOAT4 ->
          (from, ordinal, at) -> ((Float4Vector) vector).setSafe(at, from.getFloat(ordinal));
      case FLOAT8 ->
          (from, ordinal, at) -> ((Float8Vector) vector).setSafe(at, from.getDouble(ordinal));
      case DATEDAY ->
          (from, ordinal, at) -> ((DateDayVector) vector).setSafe(at, from.getInt(ordinal));
      case TIMESTAMPMICRO, TIMESTAMPMICROTZ ->
          (from, ordinal, at) -> ((TimeStampVector) vector).setSafe(at, from.getLong(ordinal));
      case DECIMAL -> ofDecimals((DecimalVector) vector);
      default -> throw new IllegalArgumentException("No Spark type becomes " + vector.getField());
    };
  }

  private static Setter ofDecimals(DecimalVector vector) {
    int precision = vector.getPrecision();
    int scale = vector.getScale();
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? (from, ordinal, at) ->
            vector.setSafe(at, from.getDecimal(ordinal, precision, scale).toUnscaledLong())
        : (from, ordinal, at) ->
            vector.setSafe(
                at, from.getDecimal(ordinal, precision, scale).toJavaBigDecimal().setScale(scale));
  }

  private static long bytes(BaseVariableWidthVector vector, int position, byte[] value) {
    vector.setSafe(position, value);
    return Integer.BYTES + (long) value.length;
  }

  private static ValueWriter ofLists(ListVector lists) {
    ValueWriter elements = of(lists.getDataVector());
    return (from, ordinal, position) -> {
      ArrayData array = from.getArray(ordinal);
      long bytes = elements.writeAll(array, lists.startNewValue(position));
      lists.endValue(position, array.numElements());
      return Integer.BYTES + bytes;
    };
  }

  private static ValueWriter ofMaps(MapVector maps) {
    StructVector entries = (StructVector) maps.getDataVector();
    ValueWriter keys = of(entries.getChildrenFromFields().get(0));
    ValueWriter values = of(entries.getChildrenFromFields().get(1));
    return (from, ordinal, position) -> {
      MapData map = from.getMap(ordinal);
      int first = maps.startNewValue(position);
      for (int entry = 0; entry < map.numElements(); entry++) {
        entries.setIndexDefined(first + entry);
      }
      long bytes = keys.writeAll(map.keyArray(), first) + values.writeAll(map.valueArray(), first);
      maps.endValue(position, map.numElements());
      return Integer.BYTES + bytes;
    };
  }

  private static ValueWriter ofStructs(StructVector structs) {
    List<ValueWriter> fields =
        structs.getChildrenFromFields().stream().map(ValueWriter::of).toList();
    return (from, ordinal, position) -> {
      InternalRow struct = from.getStruct(ordinal, fields.size());
      structs.setIndexDefined(position);
      long bytes = 1;
      for (int field = 0; field < fields.size(); field++) {
        bytes += fields.get(field).write(struct, field, position);
      }
      return bytes;
    };
  }

  private long writeAll(ArrayData array, int first) {
    long bytes = 0;
    for (int element = 0; element < array.numElements(); element++) {
      bytes += write(array, element, first + element);
    }
    return bytes;
  }
}
