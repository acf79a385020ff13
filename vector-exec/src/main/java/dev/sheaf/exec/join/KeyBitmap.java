package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;

/// A set of integers from a narrow range, with a bit for each. Each 32 bits share a word with the
/// count of the members before them, so one load gives both membership and rank.
final class KeyBitmap implements KeySet {
  /// A bitmap of this span stays in the CPU's cache, and is cleared in no time.
  private static final long ALWAYS_DENSE = 1 << 23;

  private static final long MOST_BITS_PER_ROW = 128;

  private final IntegerVector keys;
  private final long min;

  /// Also the position of a bit that is always clear, where all values outside the range go.
  private final long span;

  private final long words;
  private int members;

  /// Adds the phases that fill it.
  KeyBitmap(IntegerVector keys, Phases phases, Workspace workspace) {
    this.keys = keys;
    this.min = keys.min();
    this.span = keys.max() - min + 1;
    this.words = workspace.newBuffer().reserveZeroed(8 * (span / 32 + 1));
    phases.addForRows(keys.length(), this::addRows);
    phases.add(this::countRanks);
  }

  static boolean suits(FlatVector keys) {
    long limit = Math.max(ALWAYS_DENSE, MOST_BITS_PER_ROW * keys.length());
    return keys instanceof IntegerVector integers
        && Long.compareUnsigned(integers.max() - integers.min(), limit) < 0;
  }

  int members() {
    return members;
  }

  /// Whether every integer of the range is a member.
  boolean isFull() {
    return members == span;
  }

  /// How many members are smaller than this one.
  int rank(long member) {
    long position = member - min;
    long word = Memory.getLong(words + 8 * (position >>> 5));
    return (int) (word >>> 32) + Integer.bitCount((int) word & ~(-1 << (int) position));
  }

  @Override
  public Tester newMatcher(Workspace workspace) {
    return new Tester(workspace);
  }

  /// Keys often come in order, so a word is written only when they move on from it.
  private void addRows(int from, int to) {
    long index = 0;
    long bits = 0;
    for (int row = from; row < to; row++) {
      if (!keys.isNull(row)) {
        long position = keys.getLong(row) - min;
        if (position >>> 5 != index) {
          addBits(index, bits);
          index = position >>> 5;
          bits = 0;
        }
        bits |= 1L << (position & 31);
      }
    }
    addBits(index, bits);
  }

  private void addBits(long index, long bits) {
    long address = words + 8 * index;
    if ((bits & ~Memory.getLong(address)) != 0) {
      var _ = Memory.getAndOrLong(address, bits);
    }
  }

  private void countRanks() {
    int count = 0;
    for (long word = words, end = words + 8 * (span / 32 + 1); word < end; word += 8) {
      Memory.putInt(word + 4, count);
      count += Integer.bitCount(Memory.getInt(word));
    }
    members = count;
  }

  private long bit(long value) {
    long position = Math.min(value - min + Long.MIN_VALUE, span + Long.MIN_VALUE) - Long.MIN_VALUE;
    return ((long) Memory.getInt(words + 8 * (position >>> 5)) >>> (position & 31)) & 1;
  }

  /// For values that are known to lie in the range.
  private static void matchWithin(long words, long values, int min, int rows, long[] mask) {
    for (int start = 0; start < rows; start += 64) {
      long word = 0;
      for (int i = Math.min(rows, start + 64) - 1; i >= start; i--) {
        int position = Memory.getInt(values + 4L * i) - min;
        word = 2 * word + ((Memory.getInt(words + 8L * (position >>> 5)) >>> position) & 1);
      }
      mask[start >>> 6] = word;
    }
  }

  private void matchInts(long values, int rows, long[] mask) {
    for (int start = 0; start < rows; start += 64) {
      long word = 0;
      for (int i = Math.min(rows, start + 64) - 1; i >= start; i--) {
        word = 2 * word + bit(Memory.getInt(values + 4L * i));
      }
      mask[start >>> 6] = word;
    }
  }

  private void matchLongs(long values, int rows, long[] mask) {
    for (int start = 0; start < rows; start += 64) {
      long word = 0;
      for (int i = Math.min(rows, start + 64) - 1; i >= start; i--) {
        word = 2 * word + bit(Memory.getLong(values + 8L * i));
      }
      mask[start >>> 6] = word;
    }
  }

  private void matchWide(WideVector values, long[] mask) {
    Bits.fill(mask, values.length(), false);
    for (int row = 0; row < values.length(); row++) {
      if (values.high(row) == values.low(row) >> 63) {
        mask[row >>> 6] |= bit(values.low(row)) << row;
      }
    }
  }

  final class Tester implements Matcher {
    private final VectorBuffer flattened;
    private final VectorBuffer resized;
    private FlatVector latest = keys;

    private Tester(Workspace workspace) {
      this.flattened = workspace.newVectorBuffer();
      this.resized = workspace.newVectorBuffer();
    }

    /// The values of the latest [#match].
    FlatVector latest() {
      return latest;
    }

    @Override
    public void match(Vector values, long[] mask) {
      int rows = values.length();
      latest = flattened.flatten(values);
      if (!(latest instanceof IntegerVector integers)) {
        matchWide((WideVector) latest, mask);
      } else if (integers.width() == Long.BYTES) {
        matchLongs(integers.address(), rows, mask);
      } else if (integers.min() < min || integers.max() > keys.max()) {
        matchInts(resized.resize(integers, Integer.BYTES).address(), rows, mask);
      } else if (isFull()) {
        Bits.fill(mask, rows, true);
      } else if (span <= Integer.MAX_VALUE) {
        long ints = resized.resize(integers, Integer.BYTES).address();
        matchWithin(words, ints, (int) min, rows, mask);
      } else {
        matchInts(resized.resize(integers, Integer.BYTES).address(), rows, mask);
      }
      long[] validity = latest.validity();
      if (validity != null) {
        Bits.and(mask, validity, rows);
      }
    }
  }
}
