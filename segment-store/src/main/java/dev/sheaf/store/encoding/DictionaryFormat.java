package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;

/// A sorted list of distinct values on disk: their width, and then the values as a vector holds
/// them, or for strings all the lengths and then all the bytes.
public final class DictionaryFormat {
  private DictionaryFormat() {}

  public static void write(FlatVector entries, Output out) {
    int size = entries.length();
    out.putByte(entries.width());
    if (!(entries instanceof BytesVector strings)) {
      out.putBytes(entries.address(), size * entries.width());
      return;
    }
    for (int i = 0; i < size; i++) {
      out.putInt(Views.length(strings.view(i)));
    }
    for (int i = 0; i < size; i++) {
      out.putBytes(Views.data(strings.view(i)), Views.length(strings.view(i)));
    }
  }

  /// The memory that [#parse] needs besides its input.
  public static long viewBytes(PhysicalType type, int size) {
    return type == PhysicalType.BYTES ? (long) Views.BYTES * size : 0;
  }

  /// The dictionary goes on pointing into the input's memory, and into `views`.
  public static Dictionary parse(Input in, PhysicalType type, int size, long views) {
    int width = in.getByte();
    long values = in.skip((long) size * (type == PhysicalType.BYTES ? Integer.BYTES : width));
    FlatVector entries =
        switch (type) {
          case REAL -> new RealVector(values, size, null);
          case INTEGER -> integers(values, width, size);
          case BYTES -> {
            for (int i = 0; i < size; i++) {
              int length = Memory.getInt(values + 4L * i);
              Views.write(views + (long) Views.BYTES * i, in.skip(length), length);
            }
            yield new BytesVector(views, size, null);
          }
        };
    return new Dictionary(entries, true);
  }

  private static FlatVector integers(long values, int width, int size) {
    if (width == WideVector.WIDTH) {
      return new WideVector(values, size, null);
    }
    long min = Memory.getInteger(values, width, 0);
    long max = Memory.getInteger(values, width, size - 1);
    return new IntegerVector(values, width, size, null, min, max);
  }
}
