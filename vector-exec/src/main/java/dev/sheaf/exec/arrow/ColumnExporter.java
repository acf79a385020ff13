package dev.sheaf.exec.arrow;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/// Builds one column of a record batch, in Arrow's layout.
final class ColumnExporter {
  private final DataType type;
  private final int width;
  private final Kernels kernels;
  private final VectorBuffer flattened;
  private final Buffer validity;
  private final Buffer offsets;
  private final Buffer data;
  private final @Nullable TextForms textForms;
  private final @Nullable Unpacker unpacker;
  private final List<ColumnExporter> parts;
  private int rows;
  private int nulls;
  private long dataBytes;

  ColumnExporter(DataType type, Workspace workspace) {
    this.type = type;
    this.width = ArrowTypes.width(type);
    this.kernels = workspace.kernels();
    this.flattened = workspace.newVectorBuffer();
    this.validity = workspace.newBuffer();
    this.offsets = workspace.newBuffer();
    this.data = workspace.newBuffer();
    this.textForms = TextForms.applyTo(type) ? new TextForms(type, workspace) : null;
    this.unpacker = type.isNested() ? new Unpacker(type, workspace) : null;
    this.parts =
        ArrowTypes.exportedParts(type).stream()
            .map(part -> new ColumnExporter(part.type(), workspace))
            .toList();
  }

  static long totalLength(BytesVector strings, int from, int count) {
    long total = 0;
    for (int row = from; row < from + count; row++) {
      total += Views.length(strings.view(row));
    }
    return total;
  }

  /// The values as [#append] takes them.
  FlatVector flatten(Vector vector) {
    FlatVector flat = flattened.flatten(vector);
    return textForms == null ? flat : textForms.of(flat);
  }

  void append(FlatVector vector) {
    int count = vector.length();
    long[] valid = vector.validity();
    nulls += valid == null ? 0 : count - Bits.count(valid, count);
    long bitmap = validity.grow(bitmapBytes(rows + count));
    for (int row = 0; row < count; row += Long.SIZE) {
      putWord(bitmap, rows + row, valid == null ? -1L : valid[row >>> 6]);
    }
    if (width > 0) {
      appendFixed(vector, extend((long) count * width));
    } else if (unpacker != null) {
      appendParts(unpacker.unpack(vector), count);
    } else if (vector instanceof BytesVector strings) {
      appendStrings(strings);
    } else if (type.kind() == TypeKind.BOOLEAN) {
      appendBooleans((IntegerVector) vector);
    }
    rows += count;
  }

  /// Points `vector` at the rows so far, and starts afresh in the same memory.
  void lendTo(FieldVector vector) {
    ArrowBuf valid = lend(validity, bitmapBytes(rows));
    List<ArrowBuf> buffers =
        switch (type.kind()) {
          case NULL -> List.of();
          case BOOLEAN -> List.of(valid, lend(data, bitmapBytes(rows)));
          case CHAR, VARCHAR, VARBINARY, LARGEINT, JSON, HLL, BITMAP ->
              List.of(valid, lendOffsets(), lend(data, dataBytes));
          case ARRAY, MAP -> List.of(valid, lendOffsets());
          case STRUCT -> List.of(valid);
          default -> List.of(valid, lend(data, dataBytes));
        };
    vector.loadFieldBuffers(new ArrowFieldNode(rows, nulls), buffers);
    FieldVector parent = vector;
    if (type.kind() == TypeKind.MAP) {
      // The entries, like their keys, are never NULL.
      ColumnExporter keys = parts.getFirst();
      parent = vector.getChildrenFromFields().getFirst();
      parent.loadFieldBuffers(
          new ArrowFieldNode(keys.rows, 0), List.of(lend(keys.validity, bitmapBytes(keys.rows))));
    }
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).lendTo(parent.getChildrenFromFields().get(i));
    }
    rows = 0;
    nulls = 0;
    dataBytes = 0;
  }

  private void appendParts(Entries values, int count) {
    long ends = offsets.grow(4L * (rows + count + 1)) + 4L * rows;
    int end = parts.getFirst().rows;
    for (int row = 0; row < count; row++) {
      end += values.lengths()[row];
      Memory.putInt(ends + 4L * row + 4, end);
    }
    for (int from = 0, total = values.parts().rows(); from < total; from += Batch.MAX_ROWS) {
      Batch piece = new SlicedBatch(values.parts(), from, Math.min(Batch.MAX_ROWS, total - from));
      for (int i = 0; i < parts.size(); i++) {
        parts.get(i).append(parts.get(i).flatten(piece.column(i)));
      }
    }
  }

  private ArrowBuf lendOffsets() {
    Memory.putInt(offsets.grow(Integer.BYTES), 0);
    return lend(offsets, 4L * rows + 4);
  }

  private void appendFixed(FlatVector vector, long to) {
    int count = vector.length();
    if (vector instanceof RealVector reals && width == Float.BYTES) {
      for (int row = 0; row < count; row++) {
        Memory.putInt(to + 4L * row, Float.floatToRawIntBits((float) reals.getDouble(row)));
      }
    } else if (vector.width() == width) {
      Memory.copy(vector.address(), to, (long) count * width);
    } else if (width == WideVector.WIDTH) {
      IntegerVector narrow = (IntegerVector) vector;
      for (int row = 0; row < count; row++) {
        long value = narrow.getLong(row);
        Memory.putLong(to + 16L * row, value);
        Memory.putLong(to + 16L * row + 8, value >> 63);
      }
    } else {
      kernels.move().convert(vector.address(), vector.width(), count, 0, to, width);
    }
  }

  private void appendStrings(BytesVector strings) {
    int count = strings.length();
    long ends = offsets.grow(4L * (rows + count + 1)) + 4L * rows;
    int end = (int) dataBytes;
    long base = extend(totalLength(strings, 0, count)) - end;
    for (int row = 0; row < count; row++) {
      long view = strings.view(row);
      // What a NULL row holds is some other row's business, and is not sent.
      int length = strings.isNull(row) ? 0 : Views.length(view);
      if (length <= Views.MAX_INLINE) {
        Memory.putInt(base + end, Memory.getInt(view + 4));
        Memory.putLong(base + end + 4, Memory.getLong(view + 8));
      } else {
        Memory.copy(Views.data(view), base + end, length);
      }
      end += length;
      Memory.putInt(ends + 4L * row + 4, end);
    }
    dataBytes = end;
  }

  private void appendBooleans(IntegerVector booleans) {
    int count = booleans.length();
    long bitmap = data.grow(bitmapBytes(rows + count));
    for (int start = 0; start < count; start += Long.SIZE) {
      long word = 0;
      for (int row = start, end = Math.min(count, start + Long.SIZE); row < end; row++) {
        word |= (booleans.getLong(row) & 1) << row;
      }
      putWord(bitmap, rows + start, word);
    }
  }

  /// The address of `bytes` more of the data buffer.
  private long extend(long bytes) {
    long address = data.grow(dataBytes + bytes) + dataBytes;
    dataBytes += bytes;
    return address;
  }

  /// Writes 64 bits from any position, keeping the bits before it.
  private static void putWord(long bitmap, int position, long word) {
    long address = bitmap + 8L * (position >>> 6);
    Memory.putLong(address, (Memory.getLong(address) & ((1L << position) - 1)) | word << position);
    Memory.putLong(address + 8, (word >>> 1) >>> (63 - (position & 63)));
  }

  private static long bitmapBytes(int bits) {
    return 8L * Bits.words(bits);
  }

  private static ArrowBuf lend(Buffer buffer, long bytes) {
    return new ArrowBuf(ReferenceManager.NO_OP, null, bytes, buffer.address()).writerIndex(bytes);
  }
}
