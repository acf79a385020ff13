package dev.sheaf.external.parquet;

import java.nio.ByteBuffer;

/// `DELTA_BINARY_PACKED`: a first value, then blocks of differences. A block has its least
/// difference, and miniblocks of what the others exceed it by, each with its own bit width.
final class Deltas implements Numbers {
  private final ByteBuffer page;
  private final int unusedBits;
  private final int miniblocks;
  private final int miniblockValues;
  private final long[] single = new long[1];
  private int left;
  private long last;
  private boolean started;
  private long leastDelta;
  private int widthsPosition;
  private int miniblock;
  private int leftInMiniblock;
  private int bits;
  private long nextBit;

  /// @param width the bytes of a value, at which sums wrap around
  Deltas(ByteBuffer page, int width) {
    this.page = page;
    this.unusedBits = Long.SIZE - 8 * width;
    int blockValues = PackedBits.readCount(page);
    this.miniblocks = PackedBits.readCount(page);
    Damage.check(
        miniblocks > 0 && blockValues > 0 && blockValues % (8L * miniblocks) == 0,
        "a block of differences is malformed");
    this.miniblockValues = blockValues / miniblocks;
    this.miniblock = miniblocks;
    this.left = PackedBits.readCount(page);
    this.last = PackedBits.readZigzag(page);
  }

  /// Takes 32-bit values from the front of the page, and leaves it at what follows them.
  static Deltas take(ByteBuffer page) {
    Deltas values = new Deltas(page.duplicate(), Integer.BYTES);
    Deltas skipped = new Deltas(page, Integer.BYTES);
    for (long rest = skipped.left - 1L; rest > 0; rest -= skipped.miniblockValues) {
      skipped.startMiniblock();
    }
    return values;
  }

  int nextInt() {
    read(single, 1);
    return (int) single[0];
  }

  @Override
  public void read(long[] into, int count) {
    Damage.check(count <= left, "a page has too few values");
    left -= count;
    int done = 0;
    if (!started && count > 0) {
      started = true;
      into[done++] = last << unusedBits >> unusedBits;
    }
    while (done < count) {
      if (leftInMiniblock == 0) {
        startMiniblock();
      }
      int step = Math.min(count - done, leftInMiniblock);
      PackedBits.unpack(page, nextBit, bits, into, done, step);
      nextBit += (long) step * bits;
      leftInMiniblock -= step;
      for (int end = done + step; done < end; done++) {
        last += leastDelta + into[done];
        into[done] = last << unusedBits >> unusedBits;
      }
    }
  }

  private void startMiniblock() {
    if (miniblock == miniblocks) {
      leastDelta = PackedBits.readZigzag(page);
      widthsPosition = page.position();
      page.position(widthsPosition + miniblocks);
      miniblock = 0;
    }
    bits = page.get(widthsPosition + miniblock++);
    Damage.check(bits >= 0 && bits <= Long.SIZE, "a bit width is impossible");
    nextBit = 8L * page.position();
    leftInMiniblock = miniblockValues;
    PackedBits.skip(page, (long) miniblockValues * bits);
  }
}
