package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/// Tests many offsets at once for the part's first and last byte, and only then for the rest.
final class SimdSearchKernels extends PlainSearchKernels {
  /// Most strings are too short for wider registers.
  private static final VectorSpecies<Byte> SPECIES = ByteVector.SPECIES_128;

  /// A load may overrun the text by 8 bytes, so it needs this many offsets left to test.
  private static final int FEWEST_OFFSETS = SPECIES.length() - 8;

  @Override
  public int indexOf(long text, int length, byte[] part, int partLength) {
    int offsets = length - partLength + 1;
    if (partLength == 0 || partLength > LONGEST_PLAIN_PART || offsets < FEWEST_OFFSETS) {
      return super.indexOf(text, length, part, partLength);
    }
    byte first = part[0];
    byte last = part[partLength - 1];
    for (int next = 0; next < offsets; next += SPECIES.length()) {
      int start = Math.min(next, offsets - FEWEST_OFFSETS);
      ByteVector firsts = Memory.loadBytes(SPECIES, text + start);
      ByteVector lasts = Memory.loadBytes(SPECIES, text + start + partLength - 1);
      for (long hits = firsts.eq(first).and(lasts.eq(last)).toLong(); hits != 0; hits &= hits - 1) {
        int at = start + Long.numberOfTrailingZeros(hits);
        if (at < offsets && isAt(text + at, part, partLength)) {
          return at;
        }
      }
    }
    return -1;
  }
}
