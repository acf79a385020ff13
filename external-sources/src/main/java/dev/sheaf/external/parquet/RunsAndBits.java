package dev.sheaf.external.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;

/// Parquet's hybrid of repeated values and packed bits: levels, dictionary codes and booleans.
final class RunsAndBits implements Numbers {
  private final ByteBuffer page;
  private final int bits;
  private long leftInRun;
  private boolean packed;
  private long repeated;
  private long nextBit;

  RunsAndBits(ByteBuffer page, int bits) {
    Damage.check(bits >= 0 && bits <= Integer.SIZE, "a bit width is impossible");
    this.page = page;
    this.bits = bits;
  }

  /// One-bit values with no run headers, to the end of the page.
  static RunsAndBits onlyBits(ByteBuffer page) {
    RunsAndBits values = new RunsAndBits(page, 1);
    values.startPacked(page.remaining());
    return values;
  }

  /// Takes values up to `largest` from the front of the page, where their length in bytes comes
  /// first.
  static RunsAndBits takeWithLength(ByteBuffer page, int largest) {
    return take(page, page.getInt(), largest);
  }

  static RunsAndBits take(ByteBuffer page, int bytes, int largest) {
    ByteBuffer part = page.duplicate();
    page.position(page.position() + bytes);
    return new RunsAndBits(
        part.limit(page.position()), Integer.SIZE - Integer.numberOfLeadingZeros(largest));
  }

  /// Skips the next `count` values if they lie in one run of ones.
  boolean skipOnes(int count) {
    startRunIfNeeded();
    boolean ones = !packed && repeated == 1 && leftInRun >= count;
    leftInRun -= ones ? count : 0;
    return ones;
  }

  @Override
  public void read(long[] into, int count) {
    for (int done = 0; done < count; ) {
      startRunIfNeeded();
      int step = (int) Math.min(count - done, leftInRun);
      if (packed) {
        PackedBits.unpack(page, nextBit, bits, into, done, step);
        nextBit += (long) step * bits;
      } else {
        Arrays.fill(into, done, done + step, repeated);
      }
      leftInRun -= step;
      done += step;
    }
  }

  private void startRunIfNeeded() {
    while (leftInRun == 0) {
      long header = PackedBits.readVarint(page);
      Damage.check(header >>> Integer.SIZE == 0, "a run is impossibly long");
      if ((header & 1) == 1) {
        startPacked(header >>> 1);
      } else {
        packed = false;
        leftInRun = header >>> 1;
        repeated = 0;
        for (int shift = 0; shift < bits; shift += Byte.SIZE) {
          repeated |= (page.get() & 0xFFL) << shift;
        }
        Damage.check(repeated >>> bits == 0, "a repeated value is too wide");
      }
    }
  }

  private void startPacked(long groupsOfEight) {
    packed = true;
    leftInRun = 8 * groupsOfEight;
    nextBit = 8L * page.position();
    PackedBits.skip(page, leftInRun * bits);
  }
}
