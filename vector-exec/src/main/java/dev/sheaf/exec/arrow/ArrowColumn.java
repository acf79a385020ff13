package dev.sheaf.exec.arrow;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// Some rows of an uploaded Arrow vector, whose buffers are reached only through a bounds check.
///
/// @param validity the rows that are not NULL, or null if none is
record ArrowColumn(
    String name, FieldVector vector, int from, int rows, long @Nullable [] validity) {

  static SheafException malformed(String name, String problem) {
    return new SheafException(
        ErrorCode.INVALID_INPUT,
        "Column '%s' is not valid Arrow data: %s".formatted(name, problem));
  }

  static SheafException invalidValue(String name, String problem) {
    return new SheafException(ErrorCode.INVALID_VALUE, "Column '%s' %s".formatted(name, problem));
  }

  boolean isNull(int row) {
    return validity != null && !Bits.get(validity, row);
  }

  /// The address of the first of these rows, in a data buffer of `width` bytes a row.
  long values(int width) {
    return address(vector.getDataBuffer(), (long) from * width, (long) rows * width);
  }

  /// The address of the first of these rows' offsets, of which there is one more than rows.
  long offsets(int width) {
    return address(vector.getOffsetBuffer(), (long) from * width, (rows + 1L) * width);
  }

  /// The address of a range that must lie inside `buffer`.
  long address(ArrowBuf buffer, long start, long bytes) {
    if (start < 0 || bytes < 0 || start > buffer.capacity() || bytes > buffer.capacity() - start) {
      throw malformed(name, "it refers to bytes outside its buffers");
    }
    return buffer.memoryAddress() + start;
  }

  /// Reads these rows' bits of a bitmap.
  void readBits(ArrowBuf bitmap, Buffer scratch, long[] target) {
    long bytes = ((from & 7) + rows + 7L) >>> 3;
    // Loading whole words overruns the bitmap, which is safe only in our own memory.
    Memory.copy(address(bitmap, from >>> 3, bytes), scratch.reserve(bytes), bytes);
    Bits.load(scratch.address(), from & 7, rows, target);
  }
}
