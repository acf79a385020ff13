package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// Reusable memory for one vector. Each method that returns a vector overwrites the last one, so
/// its input must not live here; it may return the input itself, or share its strings and validity.
public final class VectorBuffer {
  /// Below one row in this many, visiting positions beats sweeping a mask.
  private static final int SPARSE = 32;

  private final Kernels kernels;
  private final Buffer values;
  private final ByteArena strings;
  private long[] validity = new long[0];
  private int[] positions = new int[0];

  VectorBuffer(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.values = workspace.newBuffer();
    this.strings = new ByteArena(workspace.memory());
  }

  /// Starts a new vector: the address of room for its values, with [#strings] emptied.
  public long reserve(int rows, int width) {
    strings.reset();
    return values.reserve((long) rows * width);
  }

  /// Room for a validity bitmap, whose contents are undefined.
  public long[] validity(int rows) {
    if (validity.length < Bits.words(rows)) {
      validity = new long[Bits.words(rows)];
    }
    return validity;
  }

  /// Room for the bytes of long strings.
  public ByteArena strings() {
    return strings;
  }

  public void release() {
    values.release();
    strings.release();
  }

  public ConstantVector constant(Value value, PhysicalType type, int rows) {
    long address = reserve(1, WideVector.WIDTH);
    Memory.putLong(address, 0);
    Memory.putLong(address + 8, 0);
    long[] valid = value.isNull() ? new long[1] : null;
    FlatVector single =
        switch (type) {
          case INTEGER -> integer(value, address, valid);
          case REAL -> {
            Memory.putDouble(address, value.isNull() ? 0 : value.asDouble());
            yield new RealVector(address, 1, valid);
          }
          case BYTES -> {
            if (value instanceof Value.Bytes(byte[] bytes)) {
              Views.write(address, bytes, 0, bytes.length, strings);
            }
            yield new BytesVector(address, 1, valid);
          }
        };
    return new ConstantVector(single, rows);
  }

  /// The selected rows, in the same encoding.
  public Vector select(Vector vector, Selection selection) {
    return switch (vector) {
      case ConstantVector constant -> constant.slice(0, selection.count());
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) ->
          new DictionaryVector(dictionary, (IntegerVector) select(codes, selection));
      case FlatVector flat -> select(flat, selection);
    };
  }

  public FlatVector select(FlatVector vector, Selection selection) {
    if (selection.isAll()) {
      return vector;
    }
    int count = selection.count();
    int width = vector.width();
    if (width > Long.BYTES || count < selection.rows() / SPARSE || !kernels.move().prefersMasks()) {
      return gather(vector, selection.positions(), count);
    }
    long address = reserve(count, width);
    kernels.move().compress(vector.address(), width, selection.mask(), selection.rows(), address);
    long[] valid = vector.validity();
    if (valid == null) {
      return vector.at(address, count, null);
    }
    Bits.compress(valid, selection.mask(), selection.rows(), validity(count));
    return vector.at(address, count, validityIfAnyNull(count));
  }

  /// The rows at the given positions, which may come in any order and repeat.
  public Vector gather(Vector vector, int[] rows, int count) {
    return switch (vector) {
      case ConstantVector constant -> constant.slice(0, count);
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) ->
          new DictionaryVector(dictionary, (IntegerVector) gather(codes, rows, count));
      case FlatVector flat -> gather(flat, rows, count);
    };
  }

  public FlatVector gather(FlatVector vector, int[] rows, int count) {
    long address = reserve(count, vector.width());
    kernels.move().gather(vector.address(), vector.width(), rows, count, address);
    long[] valid = vector.validity();
    if (valid == null) {
      return vector.at(address, count, null);
    }
    Bits.gather(valid, rows, count, validity(count));
    return vector.at(address, count, validityIfAnyNull(count));
  }

  public FlatVector flatten(Vector vector) {
    int rows = vector.length();
    return switch (vector) {
      case FlatVector flat -> flat;
      case ConstantVector(FlatVector value, int _) -> repeat(value, rows);
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) -> {
        int[] entries = positions(rows);
        Memory.copy(resize(codes, Integer.BYTES).address(), entries, rows);
        FlatVector flat = gather(dictionary.entries(), entries, rows);
        yield flat.at(flat.address(), rows, codes.validity());
      }
    };
  }

  /// The same integers at another width, which their bounds must fit.
  public IntegerVector resize(IntegerVector vector, int width) {
    if (vector.width() == width) {
      return vector;
    }
    int rows = vector.length();
    long address = reserve(rows, width);
    kernels.move().convert(vector.address(), vector.width(), rows, 0, address, width);
    return new IntegerVector(address, width, rows, vector.validity(), vector.min(), vector.max());
  }

  /// Integers of any width as 128 bits.
  public WideVector widen(FlatVector vector) {
    if (!(vector instanceof IntegerVector narrow)) {
      return (WideVector) vector;
    }
    long address = reserve(narrow.length(), WideVector.WIDTH);
    for (int row = 0; row < narrow.length(); row++) {
      long value = narrow.getLong(row);
      Memory.putLong(address + 16L * row, value);
      Memory.putLong(address + 16L * row + 8, value >> 63);
    }
    return new WideVector(address, narrow.length(), narrow.validity());
  }

  /// A flat copy that shares nothing with its source.
  public FlatVector copy(Vector vector) {
    FlatVector flat = flatten(vector);
    int rows = flat.length();
    long address = flat.address();
    if (vector instanceof FlatVector) {
      address = reserve(rows, flat.width());
      Memory.copy(flat.address(), address, (long) rows * flat.width());
    }
    if (flat instanceof BytesVector) {
      for (int row = 0; row < rows; row++) {
        Views.detach(address + (long) Views.BYTES * row, strings);
      }
    }
    long[] valid = flat.validity();
    if (valid == null) {
      return flat.at(address, rows, null);
    }
    System.arraycopy(valid, 0, validity(rows), 0, Bits.words(rows));
    return flat.at(address, rows, validity);
  }

  private FlatVector repeat(FlatVector value, int rows) {
    int width = value.width();
    long address = reserve(rows, width);
    if (width <= Long.BYTES) {
      kernels.move().fill(Memory.getInteger(value.address(), width, 0), rows, address, width);
    } else {
      for (int row = 0; row < rows; row++) {
        Views.copy(value.address(), address + (long) width * row);
      }
    }
    if (!value.isNull(0)) {
      return value.at(address, rows, null);
    }
    Bits.fill(validity(rows), rows, false);
    return value.at(address, rows, validity);
  }

  private static FlatVector integer(Value value, long address, long @Nullable [] valid) {
    if (value instanceof Value.Wide(BigInteger wide)) {
      Memory.putLong(address, wide.longValue());
      Memory.putLong(address + 8, wide.shiftRight(Long.SIZE).longValue());
      return new WideVector(address, 1, null);
    }
    long number = value.isNull() ? 0 : value.asLong();
    Memory.putLong(address, number);
    return new IntegerVector(
        address, IntegerVector.widthFor(number, number), 1, valid, number, number);
  }

  private long @Nullable [] validityIfAnyNull(int rows) {
    return Bits.count(validity, rows) == rows ? null : validity;
  }

  private int[] positions(int rows) {
    if (positions.length < rows) {
      positions = new int[rows];
    }
    return positions;
  }
}
