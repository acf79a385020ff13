package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// Masks and validity bitmaps: bit `i` is bit `i % 64` of word `i / 64`. Bits past the row count
/// are undefined unless a method says otherwise.
public final class Bits {
  private Bits() {}

  /// One if the words differ, and otherwise zero: with no branch, which would be mispredicted.
  public static long differ(long left, long right) {
    return ((left - right) | (right - left)) >>> 63;
  }

  public static int words(int bits) {
    return (bits + 63) >>> 6;
  }

  public static boolean get(long[] mask, int bit) {
    return (mask[bit >>> 6] & (1L << bit)) != 0;
  }

  public static void set(long[] mask, int bit) {
    mask[bit >>> 6] |= 1L << bit;
  }

  public static void clear(long[] mask, int bit) {
    mask[bit >>> 6] &= ~(1L << bit);
  }

  public static void fill(long[] mask, int bits, boolean value) {
    Arrays.fill(mask, 0, words(bits), value ? -1L : 0L);
  }

  /// Sets the bits from `from` up to, but not including, `to`.
  public static void setRange(long[] mask, int from, int to) {
    for (int bit = from; bit < to; bit = (bit | 63) + 1) {
      long upper = to - (bit & ~63) >= 64 ? -1L : (1L << to) - 1;
      mask[bit >>> 6] |= upper & (-1L << bit);
    }
  }

  public static void clearRange(long[] mask, int from, int to) {
    for (int word = from >>> 6; from < to; from = ++word << 6) {
      mask[word] &= ~(-1L << from) | (to >>> 6 == word ? -1L << to : 0);
    }
  }

  /// The last set bit before `end`, or -1.
  public static int last(long[] mask, int end) {
    for (int word = (end - 1) >> 6; word >= 0; word--) {
      long bits = word == end >>> 6 ? mask[word] & ~(-1L << end) : mask[word];
      if (bits != 0) {
        return (word << 6) + 63 - Long.numberOfLeadingZeros(bits);
      }
    }
    return -1;
  }

  /// Clears the last word's bits past the row count.
  public static void trim(long[] mask, int bits) {
    if ((bits & 63) != 0) {
      mask[bits >>> 6] &= (1L << bits) - 1;
    }
  }

  public static int count(long[] mask, int bits) {
    int count = 0;
    for (int word = 0; word < bits >>> 6; word++) {
      count += Long.bitCount(mask[word]);
    }
    return (bits & 63) == 0 ? count : count + Long.bitCount(mask[bits >>> 6] << -bits);
  }

  /// The first row from `from` on whose bit is `value`, or `rows` if there is none.
  public static int next(long[] mask, boolean value, int from, int rows) {
    for (int row = from; row < rows; row = (row | 63) + 1) {
      long bits = (value ? mask[row >>> 6] : ~mask[row >>> 6]) >>> row;
      if (bits != 0) {
        return Math.min(rows, row + Long.numberOfTrailingZeros(bits));
      }
    }
    return rows;
  }

  /// Visits the bits that are not set, of which a null mask has none.
  public static void forEachClear(long @Nullable [] mask, int bits, IntConsumer action) {
    for (int word = 0; mask != null && word < words(bits); word++) {
      for (long clear = ~mask[word]; clear != 0; clear &= clear - 1) {
        int bit = Long.SIZE * word + Long.numberOfTrailingZeros(clear);
        if (bit < bits) {
          action.accept(bit);
        }
      }
    }
  }

  public static void and(long[] target, long[] other, int bits) {
    for (int word = 0, words = words(bits); word < words; word++) {
      target[word] &= other[word];
    }
  }

  public static void andNot(long[] target, long[] other, int bits) {
    for (int word = 0, words = words(bits); word < words; word++) {
      target[word] &= ~other[word];
    }
  }

  public static void or(long[] target, long[] other, int bits) {
    for (int word = 0, words = words(bits); word < words; word++) {
      target[word] |= other[word];
    }
  }

  public static void orNot(long[] target, long[] other, int bits) {
    for (int word = 0, words = words(bits); word < words; word++) {
      target[word] |= ~other[word];
    }
  }

  public static void not(long[] target, int bits) {
    for (int word = 0, words = words(bits); word < words; word++) {
      target[word] = ~target[word];
    }
  }

  /// Copies `bits` bits, starting at bit `from` of `source`, to the start of `target`.
  public static void slice(long[] source, int from, int bits, long[] target) {
    int first = from >>> 6;
    if (from % Long.SIZE == 0) {
      System.arraycopy(source, first, target, 0, words(bits));
      return;
    }
    for (int word = 0, words = words(bits); word < words; word++) {
      long next = first + word + 1 < source.length ? source[first + word + 1] : 0;
      target[word] = funnel(source[first + word], next, from);
    }
  }

  /// Like [#slice], from an off-heap bitmap. Reads up to 16 bytes past its end.
  public static void load(long address, int from, int bits, long[] target) {
    long first = address + 8L * (from >>> 6);
    for (int word = 0, words = words(bits); word < words; word++) {
      long at = first + 8L * word;
      target[word] = funnel(Memory.getLong(at), Memory.getLong(at + 8), from);
    }
  }

  /// Writes whole words to an off-heap bitmap, with zeros past the row count.
  public static void store(long[] source, int bits, long address) {
    for (int word = 0, words = words(bits); word < words; word++) {
      long keep = bits - 64 * word >= 64 ? -1L : (1L << bits) - 1;
      Memory.putLong(address + 8L * word, source[word] & keep);
    }
  }

  /// Bit `i` of `target` becomes bit `positions[i]` of `source`.
  public static void gather(long[] source, int[] positions, int count, long[] target) {
    for (int start = 0; start < count; start += 64) {
      long word = 0;
      for (int i = start, end = Math.min(count, start + 64); i < end; i++) {
        word |= ((source[positions[i] >>> 6] >>> positions[i]) & 1) << i;
      }
      target[start >>> 6] = word;
    }
  }

  /// Packs the bits of `source` that `mask` selects at the start of `target`. The mask is trimmed.
  public static void compress(long[] source, long[] mask, int bits, long[] target) {
    long pending = 0;
    int written = 0;
    for (int word = 0, words = words(bits); word < words; word++) {
      long kept = Long.compress(source[word], mask[word]);
      int filled = written & 63;
      int added = Long.bitCount(mask[word]);
      pending |= kept << filled;
      if (filled + added >= 64) {
        target[written >>> 6] = pending;
        pending = (kept >>> 1) >>> (63 - filled);
      }
      written += added;
    }
    if ((written & 63) != 0) {
      target[written >>> 6] = pending;
    }
  }

  /// The reverse of [#compress]: the bits of `target` that `mask` selects are those of `source` in
  /// turn, and the others are clear. The mask is trimmed, and may be the target.
  public static void expand(long[] source, long[] mask, int bits, long[] target) {
    for (int word = 0, words = words(bits), rank = 0; word < words; word++) {
      long selected = mask[word];
      if (selected == 0) {
        target[word] = 0;
        continue;
      }
      long next = (rank >>> 6) + 1 < source.length ? source[(rank >>> 6) + 1] : 0;
      target[word] = Long.expand(funnel(source[rank >>> 6], next, rank), selected);
      rank += Long.bitCount(selected);
    }
  }

  private static long funnel(long low, long high, int shift) {
    return (low >>> shift) | ((high << 1) << (63 - (shift & 63)));
  }
}
