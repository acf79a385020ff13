package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;

/// Writes rows of any types as entries of a [Log], and reads them back as vectors. Each field is in
/// its [Codec]'s form: a byte that is 0 for NULL and then a long, or a length that is -1 for NULL
/// and then the bytes.
final class Records {
  static final int LONG_FIELD_BYTES = 1 + Long.BYTES;

  private final Codec[] codecs;
  private final FlatVector[] loaded;
  private final VectorBuffer[] buffers;

  /// Those of every entry, apart from the contents of its strings.
  private final int fixedBytes;

  private final boolean hasStrings;

  Records(List<DataType> types, Workspace workspace) {
    this.codecs = types.stream().map(type -> new Codec(type, workspace)).toArray(Codec[]::new);
    this.loaded = new FlatVector[codecs.length];
    this.buffers = new VectorBuffer[codecs.length];
    Arrays.setAll(buffers, _ -> workspace.newVectorBuffer());
    int strings = (int) types.stream().filter(Codec::usesBytes).count();
    this.fixedBytes = strings * Integer.BYTES + (codecs.length - strings) * LONG_FIELD_BYTES;
    this.hasStrings = strings > 0;
  }

  int columns() {
    return codecs.length;
  }

  /// Takes the rows that are to be written.
  void load(Batch rows) {
    Arrays.setAll(loaded, column -> codecs[column].encode(rows.column(column)));
  }

  int sizeOf(int row) {
    int bytes = fixedBytes;
    for (int column = 0; hasStrings && column < loaded.length; column++) {
      if (loaded[column] instanceof BytesVector strings && !strings.isNull(row)) {
        bytes = Math.addExact(bytes, Views.length(strings.view(row)));
      }
    }
    return bytes;
  }

  void write(int row, long entry) {
    long at = entry;
    for (FlatVector values : loaded) {
      if (values instanceof IntegerVector integers) {
        boolean present = !integers.isNull(row);
        Memory.putByte(at, (byte) (present ? 1 : 0));
        Memory.putLong(at + 1, present ? Memory.getLong(integers.address() + 8L * row) : 0);
        at += LONG_FIELD_BYTES;
      } else if (values instanceof BytesVector strings && !strings.isNull(row)) {
        int length = Views.length(strings.view(row));
        Memory.putInt(at, length);
        copy(Views.data(strings.view(row)), at + Integer.BYTES, length);
        at += Integer.BYTES + length;
      } else {
        Memory.putInt(at, -1);
        at += Integer.BYTES;
      }
    }
  }

  int fieldBytes(int column, long field) {
    return codecs[column].usesBytes()
        ? Integer.BYTES + Math.max(0, Memory.getInt(field))
        : LONG_FIELD_BYTES;
  }

  /// The number of entries in a blob.
  int count(long word) {
    if (!hasStrings) {
      return Blobs.length(word) / fixedBytes;
    }
    int count = 0;
    for (long at = Blobs.data(word), end = at + Blobs.length(word); at < end; count++) {
      for (int column = 0; column < codecs.length; column++) {
        at += fieldBytes(column, at);
      }
    }
    return count;
  }

  /// The `rows` entries of some groups, one group after another. Strings point into the states.
  FlatVector[] read(States states, Groups groups, int rows) {
    long[] addresses = new long[codecs.length];
    long[][] validity = new long[codecs.length][];
    for (int column = 0; column < codecs.length; column++) {
      addresses[column] = buffers[column].reserve(rows, codecs[column].width());
      validity[column] = buffers[column].validity(rows);
      Bits.fill(validity[column], rows, true);
    }
    int row = 0;
    for (int i = 0; i < groups.count(); i++) {
      long word = states.at(groups.get(i), 0);
      for (long at = Blobs.data(word), end = at + Blobs.length(word); at < end; row++) {
        for (int column = 0; column < codecs.length; column++) {
          if (!readField(column, at, addresses[column], row)) {
            Bits.clear(validity[column], row);
          }
          at += fieldBytes(column, at);
        }
      }
    }
    FlatVector[] vectors = new FlatVector[codecs.length];
    for (int column = 0; column < codecs.length; column++) {
      boolean whole = Bits.count(validity[column], rows) == rows;
      vectors[column] =
          codecs[column].decode(addresses[column], rows, whole ? null : validity[column]);
    }
    return vectors;
  }

  /// Moves bytes, towards lower addresses if the ranges overlap. Most are too few to be worth a
  /// call.
  static void copy(long from, long to, int bytes) {
    int at = 0;
    for (; at + Long.BYTES <= bytes; at += Long.BYTES) {
      Memory.putLong(to + at, Memory.getLong(from + at));
    }
    for (; at < bytes; at++) {
      Memory.putByte(to + at, Memory.getByte(from + at));
    }
  }

  /// Returns false for NULL.
  private boolean readField(int column, long field, long vector, int row) {
    if (!codecs[column].usesBytes()) {
      Memory.putLong(vector + 8L * row, Memory.getLong(field + 1));
      return Memory.getByte(field) != 0;
    }
    int length = Memory.getInt(field);
    Views.write(vector + 16L * row, field + Integer.BYTES, Math.max(0, length));
    return length >= 0;
  }
}
