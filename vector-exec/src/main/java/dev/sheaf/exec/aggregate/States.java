package dev.sheaf.exec.aggregate;

/// Where the groups' aggregate states lie. A state is a few 64-bit words, all zero until it has
/// seen a value. Hash tables keep a group's words together; arrays keep each word apart, so that
/// one which is seldom touched takes no room in the CPU's caches.
record States(long address, long groupStride, long wordStride) {
  long at(int group, int word) {
    return address + group * groupStride + word * wordStride;
  }

  /// The states that start `words` further into each group.
  States skip(int words) {
    return new States(at(0, words), groupStride, wordStride);
  }
}
