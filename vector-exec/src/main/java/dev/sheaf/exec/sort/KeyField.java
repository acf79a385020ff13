package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A piece of a normalized key: for each row, a string of bits whose unsigned order is the order
/// wanted. A key is its fields end to end, but is never stored whole; a field writes just the bits
/// that are asked for into words whose low bits, under `rowMask`, name a row.
sealed interface KeyField {
  /// Appends the fields that stand for one sort key.
  static void split(FlatVector vector, SortKey key, List<KeyField> fields) {
    long[] validity = vector.validity();
    if (validity != null) {
      fields.add(new Nulls(validity, key.nullsFirst() ? 0 : 1));
    }
    long address = vector.address();
    long flip = key.descending() ? -1 : 0;
    switch (vector) {
      case IntegerVector integers -> {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(integers.max() - integers.min());
        if (bits > 0) {
          int width = integers.width();
          fields.add(new Numbers(address, width, 1, false, validity, integers.min(), flip, bits));
        }
      }
      case WideVector _ -> {
        fields.add(new Numbers(address + 8, 8, 2, false, validity, Long.MIN_VALUE, flip, 64));
        fields.add(new Numbers(address, 8, 2, false, validity, 0, flip, 64));
      }
      case RealVector _ ->
          fields.add(new Numbers(address, 8, 1, true, validity, Long.MIN_VALUE, flip, 64));
      case BytesVector strings -> fields.add(new Text(strings, flip));
    }
  }

  /// One bit that puts NULLs at their end. The fields after it give all NULLs the same bits.
  record Nulls(long[] validity, long flip) implements KeyField {
    void write(long words, int count, int rowMask, int shift) {
      for (int i = 0; i < count; i++) {
        long word = Memory.getLong(words + 8L * i);
        int row = (int) word & rowMask;
        long valid = (validity[row >>> 6] >>> row) & 1;
        Memory.putLong(words + 8L * i, word | (valid ^ flip) << shift);
      }
    }
  }

  /// Each value's distance from `base`, in as few `bits` as the bounds allow.
  ///
  /// @param stride how many values of this width lie between one row and the next
  record Numbers(
      long address,
      int width,
      int stride,
      boolean real,
      long @Nullable [] validity,
      long base,
      long flip,
      int bits)
      implements KeyField {
    /// Writes the `taken` bits that follow the first `skipped`.
    void write(long words, int count, int rowMask, int shift, int skipped, int taken) {
      int dropped = bits - skipped - taken;
      long keep = (1L << taken) - 1;
      for (int i = 0; i < count; i++) {
        long word = Memory.getLong(words + 8L * i);
        int row = (int) word & rowMask;
        long value = Memory.getInteger(address, width, (long) row * stride);
        if (real) {
          value = Reals.toOrdered(Double.longBitsToDouble(value));
        }
        long code = (((value - base) ^ flip) >>> dropped) & keep;
        if (validity != null) {
          code &= -((validity[row >>> 6] >>> row) & 1);
        }
        Memory.putLong(words + 8L * i, word | code << shift);
      }
    }
  }

  /// A few bytes of each string, then how many of them it has, or one more if it goes on.
  record Text(BytesVector strings, long flip) implements KeyField {
    static final int LENGTH_BITS = 3;
    static final int MAX_BYTES = 6;

    int length(int row) {
      return strings.isNull(row) ? 0 : Views.length(strings.view(row));
    }

    /// How far the words' strings agree, given that they do up to `known`.
    int commonPrefix(long words, int count, int rowMask, int known) {
      // In growing steps, or the first strings might be compared far past where a later one
      // differs.
      int common = known;
      for (long step = 2 * Long.BYTES; ; step *= 2) {
        long limit = common + step;
        common = commonPrefix(words, count, rowMask, common, limit);
        if (common < limit) {
          return common;
        }
      }
    }

    private int commonPrefix(long words, int count, int rowMask, int known, long limit) {
      int firstRow = (int) Memory.getLong(words) & rowMask;
      long first = Views.data(strings.view(firstRow));
      int common = (int) Math.min(length(firstRow), limit);
      for (int i = 1; i < count && common > known; i++) {
        int row = (int) Memory.getLong(words + 8L * i) & rowMask;
        long other = Views.data(strings.view(row));
        common = Math.min(common, length(row));
        for (int at = known; at < common; at += Long.BYTES) {
          long differing = Memory.getLong(first + at) ^ Memory.getLong(other + at);
          if (differing != 0) {
            common = Math.min(common, at + Long.numberOfTrailingZeros(differing) / 8);
          }
        }
      }
      return common;
    }

    /// Writes the `taken` bytes that follow the first `skipped`, which every string has.
    void write(long words, int count, int rowMask, int shift, int skipped, int taken) {
      long keep = (1L << (8 * taken + LENGTH_BITS)) - 1;
      for (int i = 0; i < count; i++) {
        long word = Memory.getLong(words + 8L * i);
        int row = (int) word & rowMask;
        int left = Math.min(length(row) - skipped, taken + 1);
        long bytes = Memory.getLong(Views.data(strings.view(row)) + skipped);
        long prefix = Long.reverseBytes(bytes & ((1L << (8 * left)) - 1)) >>> (64 - 8 * taken);
        long code = ((prefix << LENGTH_BITS | left) ^ flip) & keep;
        Memory.putLong(words + 8L * i, word | code << shift);
      }
    }
  }
}
