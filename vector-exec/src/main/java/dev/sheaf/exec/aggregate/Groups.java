package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import org.jspecify.annotations.Nullable;

/// Some group numbers, as ints off-heap.
///
/// @param tally how often each occurs, if there are only a few different ones
record Groups(long address, int count, @Nullable Tally tally) {
  Groups(long address, int count) {
    this(address, count, null);
  }

  Groups tallied(int[] candidates, Kernels kernels) {
    return new Groups(address, count, Tally.of(candidates, this, kernels));
  }

  int get(int index) {
    return Memory.getInt(address + 4L * index);
  }

  void set(int index, int group) {
    Memory.putInt(address + 4L * index, group);
  }

  static Groups reserve(Buffer buffer, int count) {
    return new Groups(buffer.reserve(4L * count), count);
  }

  /// The groups `first`, `first + 1` and so on.
  static Groups consecutive(Buffer buffer, int first, int count) {
    Groups groups = reserve(buffer, count);
    for (int i = 0; i < count; i++) {
      groups.set(i, first + i);
    }
    return groups;
  }
}
