package dev.sheaf.exec.nested;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;

/// A reusable list of elements of one type, to sort or to search. It points to their bytes, and
/// copies none.
public final class ElementList {
  /// Up to this many elements, plain loops beat hashing and merging.
  private static final int FEW = 16;

  private final Element window;
  private final MemoryScope memory;
  private long[] addresses = new long[FEW];
  private long[] prefixes = new long[FEW];
  private int[] sizes = new int[FEW];
  private int[] order = new int[FEW];
  private int[] merged = new int[FEW];
  private int size;

  /// A hash table of positions plus one, which holds the first `hashed` elements.
  private int[] slots = new int[0];

  private int slotMask;
  private int hashed;

  public ElementList(DataType type, Workspace workspace) {
    this.window = new Element(type, workspace);
    this.memory = workspace.memory();
  }

  public int size() {
    return size;
  }

  public ElementList clear() {
    size = 0;
    hashed = 0;
    return this;
  }

  public void add(Element element) {
    if (size == addresses.length) {
      grow();
    }
    addresses[size] = element.address;
    sizes[size] = element.size;
    prefixes[size++] = element.prefix();
  }

  /// Adds the elements that a reader of an array has left.
  public ElementList addAll(NestedReader array) {
    while (array.hasNext()) {
      add(array.next());
    }
    return this;
  }

  /// Adds an element unless an equal one is there, and says whether it did.
  public boolean addIfAbsent(Element element) {
    boolean absent = !contains(element);
    if (absent) {
      add(element);
    }
    return absent;
  }

  /// A window that the next call moves.
  public Element get(int index) {
    return window.at(addresses[index], sizes[index]);
  }

  public boolean contains(Element element) {
    long prefix = element.prefix();
    if (size <= FEW) {
      for (int i = 0; i < size; i++) {
        if (prefixes[i] == prefix && matches(i, element)) {
          return true;
        }
      }
      return false;
    }
    hashAll();
    return slots[slotOf(element)] != 0;
  }

  /// The positions of the elements in ascending order, NULL first and equal ones as they came, in
  /// the first [#size] places.
  public int[] order() {
    for (int from = 0; from < size; from += FEW) {
      for (int i = from, to = Math.min(size, from + FEW); i < to; i++) {
        int at = i;
        for (; at > from && compare(order[at - 1], i) > 0; at--) {
          order[at] = order[at - 1];
        }
        order[at] = i;
      }
    }
    for (int run = FEW; run < size; run *= 2) {
      for (int from = 0; from < size; from += 2 * run) {
        merge(from, Math.min(size, from + run), Math.min(size, from + 2 * run));
      }
      int[] spare = order;
      order = merged;
      merged = spare;
    }
    return order;
  }

  int compare(int left, int right) {
    if (prefixes[left] != prefixes[right]) {
      return prefixes[left] < prefixes[right] ? -1 : 1;
    }
    int common = Math.min(sizes[left], sizes[right]);
    return common <= Long.BYTES ? 0 : Views.compareBytes(addresses[left], addresses[right], common);
  }

  private void merge(int from, int middle, int to) {
    for (int at = from, left = from, right = middle; at < to; at++) {
      boolean takesLeft = right == to || (left < middle && compare(order[left], order[right]) <= 0);
      merged[at] = order[takesLeft ? left++ : right++];
    }
  }

  /// Whether an element with the same prefix is equal.
  private boolean matches(int index, Element element) {
    int bytes = element.size;
    return sizes[index] == bytes
        && (bytes <= Long.BYTES
            || Views.compareBytes(addresses[index], element.address, bytes) == 0);
  }

  private void hashAll() {
    if (hashed == 0 || 2 * size > slotMask) {
      int capacity = 4 * Integer.highestOneBit(size);
      slots = slots.length < capacity ? new int[capacity] : slots;
      Arrays.fill(slots, 0, capacity, 0);
      slotMask = capacity - 1;
      hashed = 0;
    }
    for (; hashed < size; hashed++) {
      slots[slotOf(get(hashed))] = hashed + 1;
    }
  }

  /// The slot of an equal element, or else the empty one where it belongs.
  private int slotOf(Element element) {
    long prefix = element.prefix();
    long hash =
        element.size <= Long.BYTES
            ? Hashes.ofLong(prefix)
            : Hashes.ofBytes(element.address, element.size);
    int slot = (int) hash & slotMask;
    while (slots[slot] != 0
        && (prefixes[slots[slot] - 1] != prefix || !matches(slots[slot] - 1, element))) {
      slot = (slot + 1) & slotMask;
    }
    return slot;
  }

  private void grow() {
    // Each element has two longs, three ints, and up to four slots.
    memory.reserve(size * (2L * Long.BYTES + 7L * Integer.BYTES));
    addresses = Arrays.copyOf(addresses, 2 * size);
    prefixes = Arrays.copyOf(prefixes, 2 * size);
    sizes = Arrays.copyOf(sizes, 2 * size);
    order = new int[2 * size];
    merged = new int[2 * size];
  }
}
