package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import java.util.Arrays;

/// A small map from strings to numbers. It keeps its own copy of each string.
public final class ViewTable {
  public static final int ABSENT = -1;

  private final Buffer views;
  private final ByteArena bytes;

  /// An entry's position plus one, or 0 for a free slot.
  private int[] slots = new int[64];

  private int[] numbers = new int[slots.length / 2];
  private int size;

  public ViewTable(Workspace workspace) {
    this.views = workspace.newBuffer();
    this.bytes = new ByteArena(workspace.memory());
  }

  public int size() {
    return size;
  }

  public int get(long view) {
    int entry = slots[slotOf(view)] - 1;
    return entry < 0 ? ABSENT : numbers[entry];
  }

  /// The string must be absent.
  public void put(long view, int number) {
    long copy = views.grow((size + 1L) * Views.BYTES) + (long) size * Views.BYTES;
    Views.copy(view, copy);
    Views.detach(copy, bytes);
    numbers[size] = number;
    slots[slotOf(view)] = ++size;
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
      slots = new int[4 * size];
      for (int entry = 0; entry < size; entry++) {
        slots[slotOf(view(entry))] = entry + 1;
      }
    }
  }

  public void release() {
    views.release();
    bytes.release();
  }

  /// The strings in the order in which they were put, valid until the next one is.
  public BytesVector strings() {
    return new BytesVector(views.address(), size, null);
  }

  private long view(int entry) {
    return views.address() + (long) entry * Views.BYTES;
  }

  private int slotOf(long view) {
    int slot = (int) Hashes.ofViewInMemory(view) & (slots.length - 1);
    while (slots[slot] != 0 && !Views.equal(view, view(slots[slot] - 1))) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
