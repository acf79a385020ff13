package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Bit packing, in a layout that unpacks with the same shift in every lane of any SIMD register.
///
/// A block holds [#BLOCK_VALUES] unsigned values of `bits` bits in `bits` rows of 64 bytes. A row
/// is split into lanes of `width` bytes. Value `i` belongs to lane `i % lanes`, and each lane holds
/// its values one after another, low bits first, running on from one row into the next.
public class PlainPackKernels {
  public static final int BLOCK_VALUES = 512;
  public static final int ROW_BYTES = 64;

  PlainPackKernels() {}

  public static int blockBytes(int bits) {
    return bits * ROW_BYTES;
  }

  /// The value at `index` of a run of blocks.
  public static long get(long packed, int width, int bits, int index) {
    int shift = startOf(width, bits, index) & (8 * width - 1);
    long lane = laneOf(packed, width, bits, index);
    // Without a branch, so that many values can be under way. One that ends in its row reads it
    // twice.
    long next = lane + (ROW_BYTES & (8 * width - shift - bits) >> 31);
    long low = (Memory.getLong(lane) & lowBits(8 * width)) >>> shift;
    return (low | Memory.getLong(next) << 1 << (8 * width - 1 - shift)) & lowBits(bits);
  }

  /// The address at which the value at `index` starts.
  public static long laneOf(long packed, int width, int bits, int index) {
    int rowInBlock = startOf(width, bits, index) >>> (3 + Integer.numberOfTrailingZeros(width));
    long row = (long) (index >>> 9) * bits + rowInBlock;
    return packed + row * ROW_BYTES + ((index * width) & (ROW_BYTES - 1));
  }

  /// The bits of its block's lane that come before a value.
  private static int startOf(int width, int bits, int index) {
    return (((index & (BLOCK_VALUES - 1)) * width) >>> 6) * bits;
  }

  /// Packs whole blocks of values, each of which must fit `bits` bits.
  public void pack(long values, int width, int bits, int blocks, long packed) {
    int laneBits = 8 * width;
    Memory.fill(packed, (long) blocks * blockBytes(bits), (byte) 0);
    for (int row = 0; row < laneBits && bits > 0; row++) {
      int shift = row * bits % laneBits;
      int here = Math.min(bits, laneBits - shift);
      long mask = PlainMoveKernels.inEveryLane(lowBits(here), width);
      long carryMask = PlainMoveKernels.inEveryLane(lowBits(bits - here), width);
      for (long block = 0; block < blocks; block++) {
        long from = values + (block * laneBits + row) * ROW_BYTES;
        long to = packed + (block * bits + row * bits / laneBits) * ROW_BYTES;
        for (int at = 0; at < ROW_BYTES; at += Long.BYTES) {
          long lanes = Memory.getLong(from + at);
          Memory.putLong(to + at, Memory.getLong(to + at) | (lanes & mask) << shift);
          if (here < bits) {
            Memory.putLong(to + ROW_BYTES + at, (lanes >>> here) & carryMask);
          }
        }
      }
    }
  }

  /// Unpacks whole blocks into values of `width` bytes. `bits` is at least 1.
  public void unpack(long packed, int width, int bits, int blocks, long values) {
    int laneBits = 8 * width;
    long fromStep = blockBytes(bits);
    long toStep = blockBytes(laneBits);
    Memory.putLong(values, fetch(packed, blocks * fromStep));
    // Row by row across all blocks, so that the shifts and masks are worked out once.
    for (int row = 0; row < laneBits; row++) {
      int shift = (row * bits) & (laneBits - 1);
      int here = Math.min(bits, laneBits - shift);
      long from = packed + (long) (row * bits / laneBits) * ROW_BYTES;
      long to = values + (long) row * ROW_BYTES;
      long mask = PlainMoveKernels.inEveryLane(lowBits(here), width);
      if (here == bits) {
        unpackWithinRow(from, fromStep, to, toStep, blocks, shift, mask);
      } else {
        long carryMask = PlainMoveKernels.inEveryLane(lowBits(bits - here), width);
        unpackAcrossRows(from, fromStep, to, toStep, blocks, shift, mask, here, carryMask);
      }
    }
  }

  /// Transposes blocks of longs in place, so that row `b` holds bit `b` of every value. Doing it
  /// twice gives the values back.
  public final void shuffleBits(long values, int blocks) {
    for (long block = 0; block < blocks; block++) {
      long mask = 0xFFFFFFFFL;
      for (int shift = 32; shift > 0; shift >>= 1, mask ^= mask << shift) {
        swapBits(values + block * blockBytes(Long.SIZE), shift, mask);
      }
    }
  }

  /// Replaces each value by the sum of `start` and all the values up to it. The width is 4 or 8.
  public void accumulate(long values, int width, int count, long start) {
    long sum = start;
    for (int i = 0; i < count; i++) {
      sum += Memory.getInteger(values, width, i);
      Memory.putInteger(values, width, i, sum);
    }
  }

  /// Writes `base + step * value` for each value. The width is 4 or 8.
  public void scale(long from, int width, int count, long base, long step, long to) {
    for (int i = 0; i < count; i++) {
      Memory.putInteger(to, width, i, base + step * Memory.getInteger(from, width, i));
    }
  }

  /// Adds `factor` times each value to its counterpart at `to`. The width is 4 or 8.
  public void addMultiple(long from, int width, int count, long factor, long to) {
    for (int i = 0; i < count; i++) {
      long sum = Memory.getInteger(to, width, i) + factor * Memory.getInteger(from, width, i);
      Memory.putInteger(to, width, i, sum);
    }
  }

  /// One round of a 64 by 64 transposition: swaps squares of `shift` bits across the diagonal.
  void swapBits(long block, int shift, long mask) {
    for (int row = 0; row < Long.SIZE; row = (row + shift + 1) & ~shift) {
      long upper = block + (long) row * ROW_BYTES;
      long lower = upper + (long) shift * ROW_BYTES;
      for (int at = 0; at < ROW_BYTES; at += Long.BYTES) {
        long changed = ((Memory.getLong(upper + at) >>> shift) ^ Memory.getLong(lower + at)) & mask;
        Memory.putLong(upper + at, Memory.getLong(upper + at) ^ (changed << shift));
        Memory.putLong(lower + at, Memory.getLong(lower + at) ^ changed);
      }
    }
  }

  void unpackWithinRow(
      long from, long fromStep, long to, long toStep, int blocks, int shift, long mask) {
    for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
      for (int at = 0; at < ROW_BYTES; at += Long.BYTES) {
        Memory.putLong(to + at, (Memory.getLong(from + at) >>> shift) & mask);
      }
    }
  }

  void unpackAcrossRows(
      long from,
      long fromStep,
      long to,
      long toStep,
      int blocks,
      int shift,
      long mask,
      int carryShift,
      long carryMask) {
    for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
      for (int at = 0; at < ROW_BYTES; at += Long.BYTES) {
        long low = (Memory.getLong(from + at) >>> shift) & mask;
        long high = (Memory.getLong(from + ROW_BYTES + at) & carryMask) << carryShift;
        Memory.putLong(to + at, low | high);
      }
    }
  }

  /// Brings memory into the cache in order, which is three times as fast as in strides. The result
  /// means nothing, but must be used.
  private static long fetch(long address, long bytes) {
    long sum = 0;
    for (long at = 0; at < bytes; at += ROW_BYTES) {
      sum += Memory.getLong(address + at);
    }
    return sum;
  }

  private static long lowBits(int bits) {
    return (1L << (bits >>> 1) << (bits - (bits >>> 1))) - 1;
  }
}
