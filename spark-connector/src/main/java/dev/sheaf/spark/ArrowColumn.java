package dev.sheaf.spark;

import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedWidthVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VariableWidthVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One record batch's vector, as Spark's column. Spark's own class for this takes only its own copy
 * of Arrow.
 */
final class ArrowColumn extends ColumnVector {
  private final FieldVector vector;
  private final boolean mayHaveNulls;
  private final List<ArrowColumn> children;

  /** The address of the values, or of the strings' bytes. */
  private final long data;

  ArrowColumn(FieldVector vector) {
    super(Types.toSpark(vector.getField()));
    this.vector = vector;
    this.mayHaveNulls = vector.getNullCount() > 0;
    this.children = vector.getChildrenFromFields().stream().map(ArrowColumn::new).toList();
    this.data =
        vector instanceof FixedWidthVector || vector instanceof VariableWidthVector
            ? vector.getDataBufferAddress()
            : 0;
  }

  /** The stream owns the vector. */
  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return mayHaveNulls;
  }

  @Override
  public int numNulls() {
    return vector.getNullCount();
  }

  @Override
  public boolean isNullAt(int row) {
    return mayHaveNulls && vector.isNull(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return (getByte(row >>> 3) >> (row & 7) & 1) != 0;
  }

  @Override
  public byte getByte(int row) {
    return Platform.getByte(null, data + row);
  }

  @Override
  public short getShort(int row) {
    return Platform.getShort(null, data + 2L * row);
  }

  @Override
  public int getInt(int row) {
    return Platform.getInt(null, data + 4L * row);
  }

  @Override
  public long getLong(int row) {
    return Platform.getLong(null, data + 8L * row);
  }

  @Override
  public float getFloat(int row) {
    return Platform.getFloat(null, data + 4L * row);
  }

  @Override
  public double getDouble(int row) {
    return Platform.getDouble(null, data + 8L * row);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? Decimal.createUnsafe(Platform.getLong(null, data + 16L * row), precision, scale)
        : Decimal.apply(((DecimalVector) vector).getObject(row), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    if (vector instanceof TimeMicroVector) {
      return UTF8String.fromString(
          DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(1000 * getLong(row))));
    }
    return UTF8String.fromAddress(null, data + offset(row), offset(row + 1) - offset(row));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return ((VarBinaryVector) vector).get(row);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarArray(getChild(0), offset(row), offset(row + 1) - offset(row));
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    ColumnVector entries = getChild(0);
    return isNullAt(row)
        ? null
        : new ColumnarMap(
            entries.getChild(0), entries.getChild(1), offset(row), offset(row + 1) - offset(row));
  }

  @Override
  public ColumnVector getChild(int position) {
    return children.get(position);
  }

  private int offset(int row) {
    return Platform.getInt(null, vector.getOffsetBufferAddress() + 4L * row);
  }
}
