package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Finds bytes in strings, reading at most one register past their end.
public class PlainSearchKernels {
  /// Comparing a longer part anew at each offset could take hours on the longest strings.
  static final int LONGEST_PLAIN_PART = 256;

  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  PlainSearchKernels() {}

  /// The first offset in the text of the first `partLength` bytes of `part`, or -1.
  public int indexOf(long text, int length, byte[] part, int partLength) {
    if (partLength > LONGEST_PLAIN_PART && length >= partLength) {
      return indexOfLong(text, length, part, partLength);
    }
    for (int at = 0; at <= length - partLength; at++) {
      if (isAt(text + at, part, partLength)) {
        return at;
      }
    }
    return -1;
  }

  /// Sets a bit for each byte of the text that is `wanted`. Those past its length are undefined.
  public void mark(long text, int length, byte wanted, long[] mask) {
    long pattern = (wanted & 0xFF) * 0x0101010101010101L;
    for (int start = 0; start < length; start += 64) {
      long word = 0;
      for (int i = 0; i < 64; i += Long.BYTES) {
        long bytes = Memory.getLong(text + start + i) ^ pattern;
        long zeros = ~(((bytes & LOW_BITS) + LOW_BITS) | bytes | LOW_BITS);
        // The product gathers each byte's top bit in the top byte.
        word |= ((zeros * 0x0002040810204081L) >>> 56) << i;
      }
      mask[start >>> 6] = word;
    }
  }

  static boolean isAt(long text, byte[] part, int partLength) {
    for (int i = 0; i < partLength; i++) {
      if (Memory.getByte(text + i) != part[i]) {
        return false;
      }
    }
    return true;
  }

  /// The search of Knuth, Morris and Pratt, which reads each byte once.
  private static int indexOfLong(long text, int length, byte[] part, int partLength) {
    // For each length of a partial match, that of the next shorter one that ends in the same place.
    int[] shorter = new int[partLength + 1];
    for (int at = 1; at < partLength; at++) {
      shorter[at + 1] = extend(shorter[at], part[at], part, shorter);
    }
    for (int at = 0, matched = 0; at < length; at++) {
      matched = extend(matched, Memory.getByte(text + at), part, shorter);
      if (matched == partLength) {
        return at + 1 - partLength;
      }
    }
    return -1;
  }

  private static int extend(int matched, byte next, byte[] part, int[] shorter) {
    int kept = matched;
    while (kept > 0 && part[kept] != next) {
      kept = shorter[kept];
    }
    return part[kept] == next ? kept + 1 : 0;
  }
}
