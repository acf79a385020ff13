package dev.sheaf.exec.nested;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;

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

  /// Whether all the elements of another array of this type come next.
  public boolean continuesWith(NestedReader other) {
    return other.length() <= end - position
        && Views.compareBytes(position, other.start, other.length()) == 0;
  }
}
