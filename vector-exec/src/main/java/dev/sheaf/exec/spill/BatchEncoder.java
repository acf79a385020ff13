package dev.sheaf.exec.spill;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Lays a batch out in one block, which becomes flat vectors again without a copy. Each column is:
///
///      0  i8   kind
///      1  i8   width
///      2  i8   1 if there is a validity bitmap
///      8  i64  least integer, or the bytes of the long strings
///     16  i64  greatest integer
///     24       the bitmap; the values; the long strings, to which views hold offsets from here
///
/// Every part is padded to a multiple of 8 bytes.
public final class BatchEncoder {
  private static final int HEADER_BYTES = 24;
  private static final byte INTEGERS = 0;
  private static final byte WIDE = 1;
  private static final byte REALS = 2;
  private static final byte STRINGS = 3;

  private final Kernels kernels;
  private final Buffer block;
  private final VectorBuffer flattened;
  private final VectorBuffer narrowed;
  private long size;

  public BatchEncoder(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.block = workspace.newBuffer();
    this.flattened = workspace.newVectorBuffer();
    this.narrowed = workspace.newVectorBuffer();
  }

  /// Returns the size of the block, which is at [#address] until the next call.
  public long encode(Batch batch) {
    size = 0;
    for (int i = 0; i < batch.columnCount(); i++) {
      FlatVector column = flattened.flatten(batch.column(i));
      if (column instanceof IntegerVector integers) {
        IntegerVector tight = integers.tightened(kernels);
        column = narrowed.resize(tight, IntegerVector.widthFor(tight.min(), tight.max()));
      }
      append(column);
    }
    return size;
  }

  public long address() {
    return block.grow(0);
  }

  /// Points the block's views at their strings, so it can be done only once.
  public static Batch decode(long address, int rows, int columnCount) {
    List<Vector> columns = new ArrayList<>(columnCount);
    long header = address;
    for (int i = 0; i < columnCount; i++) {
      int width = Memory.getByte(header + 1);
      long first = Memory.getLong(header + 8);
      long values = header + HEADER_BYTES;
      long[] validity = null;
      if (Memory.getByte(header + 2) != 0) {
        validity = new long[Bits.words(rows)];
        Bits.load(values, 0, rows, validity);
        values += 8L * validity.length;
      }
      long end = values + padded((long) rows * width);
      columns.add(
          switch (Memory.getByte(header)) {
            case INTEGERS ->
                new IntegerVector(
                    values, width, rows, validity, first, Memory.getLong(header + 16));
            case WIDE -> new WideVector(values, rows, validity);
            case REALS -> new RealVector(values, rows, validity);
            default -> {
              relocate(values, end);
              end += padded(first);
              yield new BytesVector(values, rows, validity);
            }
          });
      header = end;
    }
    return Batch.of(rows, columns);
  }

  private void append(FlatVector column) {
    int rows = column.length();
    long[] validity = column.validity();
    long bitmapBytes = validity == null ? 0 : 8L * Bits.words(rows);
    long valueBytes = (long) rows * column.width();
    long stringBytes = column instanceof BytesVector strings ? longStringBytes(strings) : 0;
    long bytes = HEADER_BYTES + bitmapBytes + padded(valueBytes) + padded(stringBytes);
    long header = block.grow(size + bytes) + size;
    size += bytes;

    long values = header + HEADER_BYTES + bitmapBytes;
    Memory.putByte(header + 1, (byte) column.width());
    Memory.putByte(header + 2, (byte) (validity == null ? 0 : 1));
    if (validity != null) {
      Bits.store(validity, rows, header + HEADER_BYTES);
    }
    Memory.copy(column.address(), values, valueBytes);
    switch (column) {
      case IntegerVector integers -> {
        Memory.putByte(header, INTEGERS);
        Memory.putLong(header + 8, integers.min());
        Memory.putLong(header + 16, integers.max());
      }
      case WideVector _ -> Memory.putByte(header, WIDE);
      case RealVector _ -> Memory.putByte(header, REALS);
      case BytesVector _ -> {
        Memory.putByte(header, STRINGS);
        Memory.putLong(header + 8, stringBytes);
        copyLongStrings(values, values + valueBytes);
      }
    }
  }

  private static long longStringBytes(BytesVector strings) {
    long bytes = 0;
    for (int row = 0; row < strings.length(); row++) {
      int length = Views.length(strings.view(row));
      bytes += length > Views.MAX_INLINE ? length : 0;
    }
    return bytes;
  }

  private static void copyLongStrings(long views, long strings) {
    long offset = 0;
    for (long view = views; view < strings; view += Views.BYTES) {
      int length = Views.length(view);
      if (length > Views.MAX_INLINE) {
        Memory.copy(Views.data(view), strings + offset, length);
        Memory.putLong(view + 8, offset);
        offset += length;
      }
    }
  }

  private static void relocate(long views, long strings) {
    for (long view = views; view < strings; view += Views.BYTES) {
      if (Views.length(view) > Views.MAX_INLINE) {
        Memory.putLong(view + 8, strings + Memory.getLong(view + 8));
      }
    }
  }

  private static long padded(long bytes) {
    return (bytes + 7) & -8;
  }
}
