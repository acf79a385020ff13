package dev.sheaf.exec.nested;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Walks over the elements of one nested value after another: an array's elements, a map's keys and
/// values in turn, or a struct's fields. Each part of the type has one [Element], which moves.
public final class NestedReader {
  private final Layout layout;
  private final Element[] elements;
  private long start;
  private long end;
  private long position;
  private int part;

  public NestedReader(DataType type, Workspace workspace) {
    this(new Layout(type), workspace);
  }

  NestedReader(Layout layout, Workspace workspace) {
    this.layout = layout;
    this.elements = new Element[layout.parts.length];
    Arrays.setAll(elements, i -> new Element(layout.parts[i], workspace));
  }

  public DataType type() {
    return layout.type;
  }

  /// Moves to the start of the value in a [Views] view.
  public NestedReader at(long view) {
    return at(Views.data(view), Views.length(view));
  }

  public NestedReader at(long address, int length) {
    start = address;
    end = address + length;
    return rewind();
  }

  public NestedReader rewind() {
    position = start;
    part = 0;
    return this;
  }

  /// The address of the value's bytes.
  public long address() {
    return start;
  }

  /// The number of the value's bytes.
  public int length() {
    return (int) (end - start);
  }

  /// The number of an array's elements or a map's entries.
  public int count() {
    return layout.count(start, length());
  }

  public boolean hasNext() {
    return position < end;
  }

  public Element next() {
    Element element = elements[part];
    long from = position;
    position = element.layout.skip(from);
    part = part + 1 == elements.length ? 0 : part + 1;
    return element.at(from, (int) (position - from));
  }

  /// Passes over so many elements, or all that are left.
  public NestedReader skip(long count) {
    if (elements.length == 1 && layout.stride > 0) {
      position = Math.min(end, position + Math.min(count, length()) * layout.stride);
      return this;
    }
    for (long left = count; left > 0 && hasNext(); left--) {
      next();
    }
    return this;
  }

  /// Narrows an array to its next `count` elements, or all that are left.
  public NestedReader keep(long count) {
    start = position;
    end = skip(count).position;
    return rewind();
  }

  /// The element at a position that counts from 0, or null if there is none.
  public @Nullable Element get(long index) {
    return index >= 0 && rewind().skip(index).hasNext() ? next() : null;
  }

  /// Moves to just after an array's first equal element, or a map's equal key, and returns the
  /// number of entries before it, or -1 if there is none.
  public int find(Element sought) {
    Layout first = layout.parts[0];
    long prefix = sought.prefix();
    int size = sought.size;
    int index = 0;
    for (long at = start; at < end; at = layout.skipEntry(at), index++) {
      if (Element.prefix(at, size) == prefix
          && (size <= Long.BYTES
              || (first.skip(at) - at == size
                  && Views.compareBytes(at, sought.address, size) == 0))) {
        position = at + size;
        part = elements.length - 1;
        return index;
      }
    }
    return -1;
  }

  /// Whether all the elements of another array of this type come next.
  public boolean continuesWith(NestedReader other) {
    return other.length() <= end - position
        && Views.compareBytes(position, other.start, other.length()) == 0;
  }

  /// An array's least or greatest element that is not NULL, or null if there is none.
  public @Nullable Element extreme(boolean greatest) {
    Layout element = layout.parts[0];
    long best = 0;
    int bestSize = 0;
    for (long at = start, next; at < end; at = next) {
      next = element.skip(at);
      int size = (int) (next - at);
      if (Memory.getByte(at) != Layout.NULL
          && (best == 0 || (Element.compare(at, best, Math.min(size, bestSize)) > 0) == greatest)) {
        best = at;
        bestSize = size;
      }
    }
    return best == 0 ? null : elements[0].at(best, bestSize);
  }
}
