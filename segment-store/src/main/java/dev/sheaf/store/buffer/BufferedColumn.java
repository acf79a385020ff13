package dev.sheaf.store.buffer;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.store.schema.StoredColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One column of [BufferedRows]. Log entries and snapshots store its runs as they are.
///
/// @param nulls a byte for each row up to the last NULL, which is 1 where the row is NULL
/// @param values little-endian numbers, or for strings the offset in `text` at which each ends
public record BufferedColumn(int id, Layout layout, ByteRun nulls, ByteRun values, ByteRun text) {

  /// What `values` holds.
  public enum Layout {
    INT8(1),
    INT16(2),
    INT32(4),
    INT64(8),
    INT128(16),
    REAL(8),
    BYTES(4);

    private final int width;

    Layout(int width) {
      this.width = width;
    }

    static Layout of(DataType type) {
      return switch (type.kind()) {
        case NULL, BOOLEAN, TINYINT -> INT8;
        case SMALLINT -> INT16;
        case INT, DATE -> INT32;
        case BIGINT, DATETIME, TIMESTAMPTZ, TIME -> INT64;
        case DECIMAL -> type.isWide() ? INT128 : INT64;
        case FLOAT, DOUBLE -> REAL;
        case LARGEINT -> INT128;
        case CHAR, VARCHAR, VARBINARY, JSON, ARRAY, MAP, STRUCT, HLL, BITMAP -> BYTES;
      };
    }
  }

  static BufferedColumn copyOf(StoredColumn column, FlatVector vector) {
    Layout layout = Layout.of(column.type());
    int rows = vector.length();
    ByteBuffer values = ByteBuffer.allocate(rows * layout.width).order(ByteOrder.LITTLE_ENDIAN);
    byte[] nulls = new byte[vector.mayHaveNulls() ? rows : 0];
    int lastNull = -1;
    int textBytes = 0;
    for (int row = 0; row < rows; row++) {
      int at = row * layout.width;
      if (vector.isNull(row)) {
        nulls[row] = 1;
        lastNull = row;
      } else {
        switch (layout) {
          case INT8 -> values.put(at, (byte) Rows.low(vector, row));
          case INT16 -> values.putShort(at, (short) Rows.low(vector, row));
          case INT32 -> values.putInt(at, (int) Rows.low(vector, row));
          case INT64 -> values.putLong(at, Rows.low(vector, row));
          case INT128 ->
              values.putLong(at, Rows.low(vector, row)).putLong(at + 8, Rows.high(vector, row));
          case REAL -> values.putDouble(at, ((RealVector) vector).getDouble(row));
          case BYTES -> textBytes += Views.length(((BytesVector) vector).view(row));
        }
      }
      if (layout == Layout.BYTES) {
        values.putInt(at, textBytes);
      }
    }
    return new BufferedColumn(
        column.id(),
        layout,
        ByteRun.of(Arrays.copyOf(nulls, lastNull + 1)),
        ByteRun.of(values.array()),
        vector instanceof BytesVector strings ? textOf(strings, textBytes) : ByteRun.EMPTY);
  }

  int rows() {
    return values.length() / layout.width;
  }

  long bytes() {
    return (long) nulls.length() + values.length() + text.length();
  }

  BufferedColumn append(BufferedColumn more) {
    ByteRun allNulls =
        more.nulls.length() == 0
            ? nulls
            : nulls.append(ByteRun.of(new byte[rows() - nulls.length()])).append(more.nulls);
    ByteRun added = layout == Layout.BYTES ? more.endsMovedBy(text.length()) : more.values;
    return new BufferedColumn(id, layout, allNulls, values.append(added), text.append(more.text));
  }

  FlatVector read(int from, int count, VectorBuffer into) {
    Objects.checkFromIndexSize(from, count, rows());
    long address = into.reserve(count, layout == Layout.BYTES ? Views.BYTES : layout.width);
    long[] validity = validity(from, count, into);
    if (layout == Layout.BYTES) {
      readViews(from, count, address, into.strings());
    } else {
      values.copyTo(address, from * layout.width, count * layout.width);
    }
    return switch (layout) {
      case INT8, INT16, INT32, INT64 ->
          IntegerVector.unbounded(address, layout.width, count, validity);
      case INT128 -> new WideVector(address, count, validity);
      case REAL -> new RealVector(address, count, validity);
      case BYTES -> new BytesVector(address, count, validity);
    };
  }

  private void readViews(int from, int count, long views, ByteArena arena) {
    int start = textStart(from);
    int bytes = textStart(from + count) - start;
    long data = arena.allocate(bytes);
    text.copyTo(data, start, bytes);
    ByteBuffer ends = values.view();
    for (int row = 0; row < count; row++) {
      int end = ends.getInt(Integer.BYTES * (from + row));
      Views.write(views + (long) Views.BYTES * row, data, end - start);
      data += end - start;
      start = end;
    }
  }

  private long @Nullable [] validity(int from, int count, VectorBuffer into) {
    if (from >= nulls.length()) {
      return null;
    }
    long[] validity = into.validity(count);
    Bits.fill(validity, count, true);
    ByteBuffer flags = nulls.view();
    for (int row = 0; row < Math.min(count, nulls.length() - from); row++) {
      validity[row >>> 6] &= ~((long) flags.get(from + row) << row);
    }
    return validity;
  }

  private int textStart(int row) {
    return row == 0 ? 0 : values.view().getInt(Integer.BYTES * (row - 1));
  }

  /// The ends of the strings, as they are once their text has moved by `shift`.
  private ByteRun endsMovedBy(int shift) {
    ByteRun copy = values.copy();
    ByteBuffer ends = copy.view();
    for (int at = 0; at < ends.limit(); at += Integer.BYTES) {
      ends.putInt(at, ends.getInt(at) + shift);
    }
    return copy;
  }

  private static ByteRun textOf(BytesVector strings, int bytes) {
    byte[] text = new byte[bytes];
    int end = 0;
    for (int row = 0; row < strings.length(); row++) {
      if (!strings.isNull(row)) {
        long view = strings.view(row);
        Memory.copy(Views.data(view), text, end, Views.length(view));
        end += Views.length(view);
      }
    }
    return ByteRun.of(text);
  }
}
