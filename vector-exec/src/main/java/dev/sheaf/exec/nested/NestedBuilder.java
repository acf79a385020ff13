package dev.sheaf.exec.nested;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Writes one nested value after another. Elements are added in order: an array's elements, a map's
/// keys and values in turn, or a struct's fields. Each must be of its part's type.
public final class NestedBuilder {
  /// The largest nested value.
  public static final int MAX_BYTES = 16 << 20;

  private final Layout layout;
  private final Layout[] parts;
  private final long mostBytes;
  private final Workspace workspace;
  private final Buffer buffer;
  private final @Nullable NestedBuilder[] children;
  private final @Nullable MapSorter sorter;
  private long start;
  private long limit;
  private long position;
  private int part;

  public NestedBuilder(DataType type, Workspace workspace) {
    this(new Layout(type), MAX_BYTES, workspace);
  }

  NestedBuilder(Layout layout, long mostBytes, Workspace workspace) {
    this.mostBytes = mostBytes;
    this.sorter = layout.type.kind() == TypeKind.MAP ? new MapSorter(layout, workspace) : null;
    this.layout = layout;
    this.parts = layout.parts;
    this.workspace = workspace;
    this.buffer = workspace.newBuffer();
    this.children = new NestedBuilder[parts.length];
  }

  public DataType type() {
    return layout.type;
  }

  /// The type of the element that is to be added next.
  public DataType nextType() {
    return parts[part].type;
  }

  /// Starts a new value.
  public NestedBuilder clear() {
    position = start;
    part = 0;
    return this;
  }

  /// An empty builder for the next element, which is itself nested. Add it when it is filled.
  public NestedBuilder child() {
    NestedBuilder child = children[part];
    if (child == null) {
      child = new NestedBuilder(parts[part], MAX_BYTES, workspace);
      children[part] = child;
    }
    return child.clear();
  }

  public NestedBuilder addNull() {
    long offset = position - start;
    if (parts[part].width > 0) {
      addLong(0);
    } else {
      addVerbatim(start, 0);
    }
    Memory.putByte(start + offset, Layout.NULL);
    return this;
  }

  public NestedBuilder addLong(long value) {
    int width = parts[part].width;
    if (width > Long.BYTES) {
      return addWide(value >> 63, value);
    }
    writeNumber(claim(1 + width), value, width);
    return advance();
  }

  /// Adds an integer of any width.
  public NestedBuilder addWide(long high, long low) {
    if (parts[part].width <= Long.BYTES) {
      return addLong(low);
    }
    long at = claim(1 + WideVector.WIDTH);
    writeNumber(at, high, Long.BYTES);
    Memory.putLong(at + 1 + Long.BYTES, Long.reverseBytes(low));
    return advance();
  }

  public NestedBuilder addDouble(double value) {
    return addLong(Reals.toOrdered(value));
  }

  /// Adds a string, or a nested value, from its bytes.
  public NestedBuilder addBytes(long address, int length) {
    if (parts[part].parts.length == 0) {
      for (int at = 0; at < length; at += Long.BYTES) {
        if (Layout.needsEscape(Memory.getLong(address + at), length - at)) {
          return addEscaped(address, length);
        }
      }
    }
    return addVerbatim(address, length);
  }

  public NestedBuilder addBytes(byte[] bytes, int from, int to) {
    // Escapes at most double the bytes, so these are not overwritten before they are read.
    int length = to - from;
    makeRoom(3L * length + 2 * Long.BYTES);
    long staged = position + 2L * length + 2 * Long.BYTES;
    Memory.copy(bytes, from, staged, length);
    return addBytes(staged, length);
  }

  public NestedBuilder add(NestedBuilder child) {
    return addVerbatim(child.finish(), child.length());
  }

  public NestedBuilder add(Element element) {
    copy(element.address, claim(element.size), element.size);
    return advance();
  }

  /// Adds every entry of a value whose parts have the same types.
  public NestedBuilder addAll(NestedReader value) {
    copy(value.address(), claim(value.length()), value.length());
    return this;
  }

  public NestedBuilder add(FlatVector vector, int row) {
    // Asking each class by itself keeps the calls direct.
    if (vector instanceof IntegerVector integers) {
      return integers.isNull(row) ? addNull() : addLong(integers.getLong(row));
    }
    if (vector instanceof BytesVector strings) {
      return strings.isNull(row) ? addNull() : addView(strings.view(row));
    }
    if (vector instanceof RealVector reals) {
      return reals.isNull(row) ? addNull() : addDouble(reals.getDouble(row));
    }
    WideVector wide = (WideVector) vector;
    return wide.isNull(row) ? addNull() : addWide(wide.high(row), wide.low(row));
  }

  /// Adds an entry for each of the rows from `from` up to `to`, given a vector for each part.
  public NestedBuilder addEntries(FlatVector[] vectors, int from, int to) {
    for (int row = from; row < to; row++) {
      for (FlatVector vector : vectors) {
        add(vector, row);
      }
    }
    return this;
  }

  /// Adds an entry for each row, given a vector for each part.
  ///
  /// @param starts receives the offset of each entry, and then that of the end
  void addEntries(FlatVector[] vectors, long[] starts) {
    int count = vectors[0].length();
    long first = size();
    int stride = layout.stride;
    if (stride == 0 || Arrays.stream(parts).anyMatch(each -> each.width > Long.BYTES)) {
      starts[0] = first;
      for (int row = 0; row < count; row++) {
        starts[row + 1] = addEntries(vectors, row, row + 1).size();
      }
      return;
    }
    long at = claim((long) stride * count);
    for (int row = 0; row <= count; row++) {
      starts[row] = first + (long) stride * row;
    }
    for (int i = 0; i < parts.length; at += 1 + parts[i++].width) {
      writeNumbers(vectors[i], parts[i].width, at, stride);
    }
  }

  public NestedBuilder add(Value value) {
    return switch (value) {
      case Value.Null _ -> addNull();
      case Value.Int(long number) -> addLong(number);
      case Value.Wide(BigInteger wide) ->
          addWide(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
      case Value.Real(double real) -> addDouble(real);
      case Value.Bytes(byte[] bytes) -> addBytes(bytes, 0, bytes.length);
    };
  }

  /// Whether this is a map that has a NULL key, and so cannot be finished.
  public boolean hasNullKey() {
    return sorter != null && sorter.hasNullKey(start, length());
  }

  /// Finishes the value, and makes a [Views] view of a copy of it.
  public void writeTo(long view, ByteArena arena) {
    long data = finish();
    int length = length();
    if (length > Views.MAX_INLINE) {
      data = arena.allocate(length);
      copy(start, data, length);
    }
    Views.write(view, data, length);
  }

  /// Finishes the value, and boxes it: not for loops over a batch.
  public Value toValue() {
    return Value.of(Memory.toArray(finish(), length()));
  }

  /// Puts a map's entries in order, keeping the last for each key. Returns the value's address.
  public long finish() {
    if (sorter != null) {
      position = start + sorter.sort(start, length());
    }
    return address();
  }

  public int length() {
    return (int) size();
  }

  long size() {
    return position - start;
  }

  long address() {
    if (start == 0) {
      makeRoom(1);
    }
    return start;
  }

  /// Copies whole words, so it may write up to 7 bytes too many.
  static void copy(long from, long to, int bytes) {
    for (int at = 0; at < bytes; at += Long.BYTES) {
      Memory.putLong(to + at, Memory.getLong(from + at));
    }
  }

  private static void writeNumber(long element, long value, int width) {
    Memory.putByte(element, Layout.PRESENT);
    Memory.putLong(element + 1, ordered(value, width));
  }

  /// A word whose lowest bytes are the number as it is written.
  private static long ordered(long value, int width) {
    return Long.reverseBytes((value << (-8 * width)) ^ Long.MIN_VALUE);
  }

  /// Writes one part of entries that are `stride` apart, and leaves the bytes between alone.
  private static void writeNumbers(FlatVector numbers, int width, long first, int stride) {
    long[] validity = numbers.validity();
    boolean real = numbers instanceof RealVector;
    long from = numbers.address();
    int fromWidth = numbers.width();
    long at = first;
    for (int row = 0, count = numbers.length(); row < count; row++, at += stride) {
      long present = validity == null ? 1 : (validity[row >>> 6] >>> row) & 1;
      long value =
          real
              ? Reals.toOrdered(Memory.getDouble(from + 8L * row))
              : Memory.getInteger(from, fromWidth, row);
      Memory.putByte(at, (byte) (Layout.NULL + present));
      Memory.putInteger(at + 1, width, 0, ordered(value & -present, width));
    }
  }

  /// A short string is copied and checked as two words, with no loop.
  private NestedBuilder addView(long view) {
    int length = Views.length(view);
    long head = Memory.getLong(view + 4);
    int tail = Memory.getInt(view + 12);
    if (length > Views.MAX_INLINE
        || Layout.needsEscape(head, length)
        || Layout.needsEscape(tail, length - Long.BYTES)) {
      return addBytes(Views.data(view), length);
    }
    long at = claim(length + 2L);
    Memory.putByte(at, Layout.PRESENT);
    Memory.putLong(at + 1, head);
    Memory.putInt(at + 1 + Long.BYTES, tail);
    Memory.putByte(at + 1 + length, Layout.END);
    return advance();
  }

  private NestedBuilder addVerbatim(long address, int length) {
    long at = claim(length + 2L);
    Memory.putByte(at, Layout.PRESENT);
    copy(address, at + 1, length);
    Memory.putByte(at + 1 + length, Layout.END);
    return advance();
  }

  private NestedBuilder addEscaped(long address, int length) {
    Memory.putByte(claim(1), Layout.PRESENT);
    for (int i = 0; i < length; i++) {
      byte next = Memory.getByte(address + i);
      if (next == Layout.END || next == Layout.ESCAPE) {
        Memory.putByte(claim(1), Layout.ESCAPE);
        next++;
      }
      Memory.putByte(claim(1), next);
    }
    Memory.putByte(claim(1), Layout.END);
    return advance();
  }

  private NestedBuilder advance() {
    part = part + 1 == parts.length ? 0 : part + 1;
    return this;
  }

  /// The address of the next `bytes` of the value.
  private long claim(long bytes) {
    if (position + bytes > limit) {
      if (size() + bytes > mostBytes) {
        throw tooLarge();
      }
      makeRoom(bytes);
    }
    position += bytes;
    return position - bytes;
  }

  private void makeRoom(long bytes) {
    long length = size();
    start = buffer.grow(length + bytes);
    position = start + length;
    limit = start + Math.min(buffer.capacity(), mostBytes);
  }

  public static SheafException tooLarge() {
    return new SheafException(
        ErrorCode.LIMIT_EXCEEDED,
        "An ARRAY, MAP or STRUCT may not be larger than " + (MAX_BYTES >> 20) + " MiB");
  }
}
