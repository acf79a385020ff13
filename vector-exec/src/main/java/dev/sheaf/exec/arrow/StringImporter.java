package dev.sheaf.exec.arrow;

import com.google.common.base.Utf8;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;

/// Checks and copies a column of strings or binary values, in any of Arrow's layouts.
final class StringImporter {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final VectorBuffer output;
  private final boolean text;
  private byte[] scratch = new byte[0];

  StringImporter(VectorBuffer output, boolean text) {
    this.output = output;
    this.text = text;
  }

  BytesVector read(ArrowColumn column) {
    long views = output.reserve(column.rows(), Views.BYTES);
    switch (column.vector()) {
      case BaseVariableWidthViewVector vector -> readViews(column, vector.getDataBuffers(), views);
      case FixedSizeBinaryVector vector -> readFixed(column, vector.getByteWidth(), views);
      case BaseLargeVariableWidthVector _ -> readOffsets(column, Long.BYTES, views);
      default -> readOffsets(column, Integer.BYTES, views);
    }
    return new BytesVector(views, column.rows(), column.validity());
  }

  private void readOffsets(ArrowColumn column, int width, long views) {
    int rows = column.rows();
    long offsets = column.offsets(width);
    long first = Memory.getInteger(offsets, width, 0);
    long last = Memory.getInteger(offsets, width, rows);
    long data = copy(column, column.vector().getDataBuffer(), first, last - first);
    boolean mustValidate = text && !isAscii(data, last - first);
    long start = first;
    for (int row = 0; row < rows; row++) {
      long end = Memory.getInteger(offsets, width, row + 1L);
      if (end < start || end > last || end - start > Integer.MAX_VALUE) {
        throw ArrowColumn.malformed(column.name(), "its offsets are out of order");
      }
      int length = column.isNull(row) ? 0 : (int) (end - start);
      if (mustValidate) {
        validate(column, data + (start - first), length);
      }
      Views.write(views + (long) Views.BYTES * row, data + (start - first), length);
      start = end;
    }
  }

  private void readFixed(ArrowColumn column, int width, long views) {
    long bytes = (long) column.rows() * width;
    long data = copy(column, column.vector().getDataBuffer(), (long) column.from() * width, bytes);
    for (int row = 0; row < column.rows(); row++) {
      int length = column.isNull(row) ? 0 : width;
      Views.write(views + (long) Views.BYTES * row, data + (long) width * row, length);
    }
  }

  /// Arrow's views differ from ours in a long string's last 8 bytes: a buffer and an offset in it.
  private void readViews(ArrowColumn column, List<ArrowBuf> buffers, long views) {
    long source = column.values(Views.BYTES);
    for (int row = 0; row < column.rows(); row++, source += Views.BYTES) {
      int length = column.isNull(row) ? 0 : Memory.getInt(source);
      int buffer = Memory.getInt(source + 8);
      long data = source + 4;
      if (length < 0 || (length > Views.MAX_INLINE && (buffer < 0 || buffer >= buffers.size()))) {
        throw ArrowColumn.malformed(column.name(), "a view refers to bytes outside its buffers");
      } else if (length > Views.MAX_INLINE) {
        data = copy(column, buffers.get(buffer), Memory.getInt(source + 12), length);
      }
      if (text && !isAscii(data, length)) {
        validate(column, data, length);
      }
      Views.write(views + (long) Views.BYTES * row, data, length);
    }
  }

  private long copy(ArrowColumn column, ArrowBuf buffer, long start, long bytes) {
    long from = column.address(buffer, start, bytes);
    long to = output.strings().allocate(bytes);
    Memory.copy(from, to, bytes);
    return to;
  }

  private void validate(ArrowColumn column, long data, int length) {
    if (scratch.length < length) {
      scratch = new byte[Math.max(length, 2 * scratch.length)];
    }
    Memory.copy(data, scratch, 0, length);
    if (!Utf8.isWellFormed(scratch, 0, length)) {
      throw ArrowColumn.invalidValue(column.name(), "has a string that is not valid UTF-8");
    }
  }

  private static boolean isAscii(long data, long bytes) {
    long seen = 0;
    long at = 0;
    for (; at + Long.BYTES <= bytes; at += Long.BYTES) {
      seen |= Memory.getLong(data + at);
    }
    for (; at < bytes; at++) {
      seen |= Memory.getByte(data + at);
    }
    return (seen & HIGH_BITS) == 0;
  }
}
