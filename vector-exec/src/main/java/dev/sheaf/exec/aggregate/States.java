package dev.sheaf.exec.aggregate;

/// Where the groups' aggregate states lie. A state is a few 64-bit words, all zero until it has
/// seen a value. A large table keeps a group's words together, to miss the CPU's cache once for
/// them all. A small one keeps each word apart, so that one seldom touched takes no cache.
///
/// @param blobs where those that grow find room
record States(long address, long groupStride, long wordStride, Blobs blobs) {
  long at(int group, int word) {
    return address + group * groupStride + word * wordStride;
  }

  /// The states that start `words` further into each group.
  States skip(int words) {
    return new States(at(0, words), groupStride, wordStride, blobs);
  }

  States growingIn(Blobs other) {
    return new States(address, groupStride, wordStride, other);
  }
}
