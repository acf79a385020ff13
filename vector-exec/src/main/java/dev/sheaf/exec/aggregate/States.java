package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;

/// Where the groups' aggregate states lie. A state is a few 64-bit words, all zero until it has
/// seen a value. A large table keeps a group's words together, to miss the CPU's cache once for
/// them all. A small one keeps each word apart, so that one seldom touched takes no cache.
///
/// @param blobs where those that grow find room
record States(long address, long groupStride, long wordStride, Blobs blobs) {
  long at(int group, int word) {
    return address + group * groupStride + word * wordStride;
  }

  long getLong(int group, int word) {
    return Memory.getLong(at(group, word));
  }

  void putLong(int group, int word, long value) {
    Memory.putLong(at(group, word), value);
  }

  double getDouble(int group, int word) {
    return Memory.getDouble(at(group, word));
  }

  void putDouble(int group, int word, double value) {
    Memory.putDouble(at(group, word), value);
  }

  void addDouble(int group, int word, double amount) {
    putDouble(group, word, getDouble(group, word) + amount);
  }

  /// Overwrites the first words of a state, none of which is a blob.
  void copy(int target, States from, int source, int words) {
    for (int word = 0; word < words; word++) {
      putLong(target, word, from.getLong(source, word));
    }
  }

  /// The states that start `words` further into each group.
  States skip(int words) {
    return new States(at(0, words), groupStride, wordStride, blobs);
  }

  States growingIn(Blobs other) {
    return new States(address, groupStride, wordStride, other);
  }
}
