package dev.sheaf.exec.nested;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Workspace;

/// Gives a map its canonical form: entries in the order of their keys, and the last of equal keys.
final class MapSorter {
  private final Layout layout;
  private final NestedReader entries;
  private final ElementList keys;
  private final Buffer sorted;

  MapSorter(Layout layout, Workspace workspace) {
    this.layout = layout;
    this.entries = new NestedReader(layout, workspace);
    this.keys = new ElementList(layout.parts[0].type, workspace);
    this.sorted = workspace.newBuffer();
  }

  boolean hasNullKey(long start, int length) {
    for (long key = start; key < start + length; key = layout.skipEntry(key)) {
      if (Memory.getByte(key) == Layout.NULL) {
        return true;
      }
    }
    return false;
  }

  /// Works in place, and returns the new length.
  int sort(long start, int length) {
    return isCanonical(start, length) ? length : rewrite(start, length);
  }

  private boolean isCanonical(long start, int length) {
    long previous = 0;
    for (long key = start; key < start + length; ) {
      long value = layout.parts[0].skip(key);
      if (previous == 0
          ? Memory.getByte(key) == Layout.NULL
          : Element.compare(previous, key, (int) Math.min(value - key, key - previous)) >= 0) {
        return false;
      }
      previous = key;
      key = layout.parts[1].skip(value);
    }
    return true;
  }

  private int rewrite(long start, int length) {
    if (hasNullKey(start, length)) {
      throw new SheafException(ErrorCode.INVALID_VALUE, "The key of a map cannot be NULL");
    }
    keys.clear();
    for (entries.at(start, length); entries.hasNext(); entries.next()) {
      keys.add(entries.next());
    }
    int[] order = keys.order();
    long target = sorted.reserve(length);
    int written = 0;
    for (int i = 0; i < keys.size(); i++) {
      if (i + 1 == keys.size() || keys.compare(order[i], order[i + 1]) != 0) {
        Element key = keys.get(order[i]);
        int size = (int) (layout.parts[1].skip(key.address + key.size) - key.address);
        NestedBuilder.copy(key.address, target + written, size);
        written += size;
      }
    }
    Memory.copy(target, start, written);
    return written;
  }
}
