package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.BYTES;

import dev.sheaf.exec.memory.Memory;
import jdk.incubator.vector.VectorMask;

/// Tests many offsets at once for three of the part's bytes, and only then for the rest.
final class SimdSearchKernels extends PlainSearchKernels {
  @Override
  public int indexOf(long text, int length, byte[] part, int partLength) {
    if (partLength == 0 || partLength > LONGEST_PLAIN_PART) {
      return super.indexOf(text, length, part, partLength);
    }
    int offsets = length - partLength + 1;
    int last = partLength - 1;
    // The lead bytes of UTF-8 are much alike, so these are the ends of letters of two bytes.
    int first = Math.min(last, part[0] >>> 31);
    int middle = Math.min(last, partLength / 2 | 1);
    for (int start = 0; start < offsets; start += BYTES.length()) {
      VectorMask<Byte> candidates =
          Memory.loadBytes(BYTES, text + start + first)
              .eq(part[first])
              .and(Memory.loadBytes(BYTES, text + start + middle).eq(part[middle]))
              .and(Memory.loadBytes(BYTES, text + start + last).eq(part[last]));
      for (long hits = candidates.toLong(); hits != 0; hits &= hits - 1) {
        int at = start + Long.numberOfTrailingZeros(hits);
        if (at < offsets && isAt(text + at, part, partLength)) {
          return at;
        }
      }
    }
    return -1;
  }

  @Override
  public void mark(long text, int length, byte wanted, long[] mask) {
    for (int start = 0; start < length; start += 64) {
      long word = 0;
      for (int i = 0; i < 64; i += BYTES.length()) {
        word |= Memory.loadBytes(BYTES, text + start + i).eq(wanted).toLong() << i;
      }
      mask[start >>> 6] = word;
    }
  }
}
