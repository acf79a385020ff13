package dev.sheaf.exec.nested;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// A movable window on one element of a nested value: an array's element, a map's key or value, or
/// a struct's field. Elements of one type compare by their bytes, whatever that type is.
public final class Element {
  final Layout layout;
  private final Workspace workspace;
  long address;
  int size;
  private @Nullable NestedReader contents;
  private @Nullable Buffer unescaped;
  private int stringLength;

  public Element(DataType type, Workspace workspace) {
    this(new Layout(type), workspace);
  }

  Element(Layout layout, Workspace workspace) {
    this.layout = layout;
    this.workspace = workspace;
  }

  /// Moves to the only field of the struct in a [Views] view.
  public Element at(long view) {
    return at(Views.data(view), Views.length(view));
  }

  Element at(long address, int size) {
    this.address = address;
    this.size = size;
    return this;
  }

  public DataType type() {
    return layout.type;
  }

  /// The address of the element's first byte.
  public long address() {
    return address;
  }

  public boolean isNull() {
    return Memory.getByte(address) == Layout.NULL;
  }

  /// An integer, or the lower half of a wide one. NULL reads as 0.
  public long getLong() {
    int width = layout.width;
    return width > Long.BYTES ? Layout.readLowHalf(address) : Layout.readNumber(address, width);
  }

  /// An integer of any width.
  public Int128 getWide(Int128 into) {
    return layout.width > Long.BYTES
        ? into.set(Layout.readNumber(address, Long.BYTES), getLong())
        : into.set(getLong());
  }

  public double getDouble() {
    return Reals.fromOrdered(Layout.readNumber(address, Long.BYTES));
  }

  /// The address of the bytes of a string or nested value, which are valid until this window moves.
  /// Then [#bytesLength] says how many there are.
  public long bytesAddress() {
    stringLength = size - 2;
    if (layout.parts.length > 0 || Layout.firstBelow(2, address + 1) == address + size - 1) {
      return address + 1;
    }
    if (unescaped == null) {
      unescaped = workspace.newBuffer();
    }
    stringLength = Layout.unescape(address + 1, unescaped.reserve(size));
    return unescaped.address();
  }

  public int bytesLength() {
    return stringLength;
  }

  /// A reader at the start of an element that is itself nested. NULL reads as empty.
  public NestedReader contents() {
    if (contents == null) {
      contents = new NestedReader(layout, workspace);
    }
    return contents.at(address + 1, size - 2);
  }

  /// The value, boxed: not for loops over a batch.
  public Value toValue() {
    if (isNull()) {
      return Value.NULL;
    }
    return switch (layout.type.physical()) {
      case INTEGER -> getWide(new Int128()).toValue();
      case REAL -> Value.of(getDouble());
      case BYTES -> Value.of(Memory.toArray(bytesAddress(), bytesLength()));
    };
  }

  /// Whether the elements are equal, as two NULLs are.
  public boolean sameAs(Element other) {
    return size == other.size && compare(address, other.address, size) == 0;
  }

  /// The order of two elements, given the smaller of their sizes: none is the start of another.
  static int compare(long left, long right, int size) {
    int order = Long.compare(prefix(left, size), prefix(right, size));
    return order != 0 || size <= Long.BYTES
        ? order
        : Views.compareBytes(left + Long.BYTES, right + Long.BYTES, size - Long.BYTES);
  }

  long prefix() {
    return prefix(address, size);
  }

  /// The first 8 of `size` bytes, padded with zeros, as a number that orders as they do.
  static long prefix(long address, int size) {
    long word = Long.reverseBytes(Memory.getLong(address));
    return size >= Long.BYTES ? word : word & (-1L << (-8 * size));
  }
}
