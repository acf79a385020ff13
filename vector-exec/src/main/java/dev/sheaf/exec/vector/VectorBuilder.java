package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A flat vector of any length that grows by appending, and owns all that it holds. Integers are
/// kept at the narrowest width that their bounds allow.
public final class VectorBuilder {
  private final PhysicalType type;
  private final Kernels kernels;
  private final Buffer values;
  private final ByteArena strings;
  private final VectorBuffer flattened;
  private final VectorBuffer scratch;
  private long @Nullable [] validity;
  private int rows;
  private int width;
  private long min;
  private long max;

  public VectorBuilder(PhysicalType type, Workspace workspace) {
    this.type = type;
    this.kernels = workspace.kernels();
    this.values = workspace.newBuffer();
    this.strings = new ByteArena(workspace.memory());
    this.flattened = workspace.newVectorBuffer();
    this.scratch = workspace.newVectorBuffer();
    reset();
  }

  /// A vector of the given values.
  public static FlatVector of(PhysicalType type, List<Value> values, Workspace workspace) {
    VectorBuilder builder = new VectorBuilder(type, workspace);
    values.forEach(builder::append);
    return builder.build();
  }

  public int rows() {
    return rows;
  }

  public long heldBytes() {
    return values.capacity() + strings.usedBytes();
  }

  public void append(Value value) {
    // A NULL repeats a value that is already there, so that it does not widen the bounds.
    if (value.isNull() && type == PhysicalType.INTEGER && rows > 0) {
      append(flattened.copy(build().at(values.address(), 1, new long[1])));
    } else {
      append(scratch.constant(value, type, 1).value());
    }
  }

  public void append(Vector vector) {
    int first = rows;
    appendBorrowing(flattened.flatten(vector));
    if (type == PhysicalType.BYTES) {
      for (int row = first; row < rows; row++) {
        Views.detach(values.address() + (long) Views.BYTES * row, strings);
      }
    }
  }

  /// The rows so far, valid until the next change.
  public FlatVector build() {
    long address = values.grow(0);
    return switch (type) {
      case REAL -> new RealVector(address, rows, validity);
      case BYTES -> new BytesVector(address, rows, validity);
      case INTEGER ->
          width == WideVector.WIDTH
              ? new WideVector(address, rows, validity)
              : new IntegerVector(address, width, rows, validity, min, max);
    };
  }

  /// Empties the builder, and keeps its memory.
  public void reset() {
    strings.reset();
    validity = null;
    rows = 0;
    min = 0;
    max = 0;
    width =
        switch (type) {
          case INTEGER -> 1;
          case REAL -> Double.BYTES;
          case BYTES -> Views.BYTES;
        };
  }

  /// Empties the builder, and returns its memory.
  public void release() {
    reset();
    values.release();
    strings.release();
    flattened.release();
    scratch.release();
  }

  /// Moves another builder's rows here. Their long strings stay with it, so it must not be used or
  /// released while they are needed.
  public void takeRowsOf(VectorBuilder other) {
    appendBorrowing(other.build());
    other.values.release();
  }

  /// Leaves long strings where they are, so those must outlive the builder's rows.
  public void appendBorrowing(FlatVector source) {
    int count = source.length();
    if (count == 0) {
      return;
    }
    if (type == PhysicalType.INTEGER) {
      makeRoomForWidth(source);
    }
    long end = values.grow((long) Math.addExact(rows, count) * width) + (long) rows * width;
    if (source.width() == width) {
      Memory.copy(source.address(), end, (long) count * width);
    } else if (width == WideVector.WIDTH) {
      widen(source.address(), source.width(), count, end, width);
    } else {
      kernels.move().convert(source.address(), source.width(), count, 0, end, width);
    }
    appendValidity(source.validity(), count);
    rows += count;
  }

  private void makeRoomForWidth(FlatVector source) {
    int needed = WideVector.WIDTH;
    if (source instanceof IntegerVector integers) {
      if (rows == 0 || integers.min() < min || integers.max() > max) {
        IntegerVector tight = integers.tightened(kernels);
        min = rows == 0 ? tight.min() : Math.min(min, tight.min());
        max = rows == 0 ? tight.max() : Math.max(max, tight.max());
      }
      needed = IntegerVector.widthFor(min, max);
    }
    if (needed > width) {
      long address = values.grow((long) rows * needed);
      widen(address, width, rows, address, needed);
      width = needed;
    }
  }

  /// Goes backwards, so that it works in place.
  private static void widen(long from, int fromWidth, int count, long to, int toWidth) {
    for (int row = count - 1; row >= 0; row--) {
      long value = Memory.getInteger(from, fromWidth, row);
      if (toWidth == WideVector.WIDTH) {
        Memory.putLong(to + 16L * row, value);
        Memory.putLong(to + 16L * row + 8, value >> 63);
      } else {
        Memory.putInteger(to, toWidth, row, value);
      }
    }
  }

  /// Bits past the last row are kept set, so only NULLs need writing.
  private void appendValidity(long @Nullable [] appended, int count) {
    if (validity == null && (appended == null || Bits.count(appended, count) == count)) {
      return;
    }
    long[] bits = validity == null ? new long[0] : validity;
    int words = Bits.words(rows + count) + 1;
    if (bits.length < words) {
      int old = bits.length;
      bits = Arrays.copyOf(bits, Math.max(words, 2 * old));
      Arrays.fill(bits, old, bits.length, -1L);
    }
    for (int start = 0; appended != null && start < count; start += 64) {
      long nulls = ~appended[start >>> 6] & (count - start >= 64 ? -1L : (1L << count) - 1);
      int word = (rows + start) >>> 6;
      bits[word] &= ~(nulls << rows);
      bits[word + 1] &= ~((nulls >>> 1) >>> (63 - (rows & 63)));
    }
    validity = bits;
  }
}
