package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Finds bytes in strings, reading at most 8 bytes past their end.
public class PlainSearchKernels {
  PlainSearchKernels() {}

  /// The first offset in the text of the first `partLength` bytes of `part`, or -1.
  public int indexOf(long text, int length, byte[] part, int partLength) {
    for (int at = 0; at <= length - partLength; at++) {
      if (isAt(text + at, part, partLength)) {
        return at;
      }
    }
    return -1;
  }

  static boolean isAt(long text, byte[] part, int partLength) {
    for (int i = 0; i < partLength; i++) {
      if (Memory.getByte(text + i) != part[i]) {
        return false;
      }
    }
    return true;
  }
}
