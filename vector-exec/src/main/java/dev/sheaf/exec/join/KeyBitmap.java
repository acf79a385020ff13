package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.vector.BitmapMatcher;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;

/// A set of integers from a narrow range, with a bit for each. Beside each word of bits is the
/// count of the members before it, which gives a member's rank.
final class KeyBitmap implements KeySet {
  /// A bitmap of this span stays in the CPU's cache, and is cleared in no time.
  private static final long ALWAYS_DENSE = 1 << 23;

  /// A sparser one is still quicker than hashing, but is not worth its memory beyond this span.
  private static final long LARGEST_SPARSE = 1 << 27;

  private static final long SPARSE_BITS_PER_ROW = 1024;
  private static final long DENSE_BITS_PER_ROW = 128;

  private final IntegerVector keys;
  private final long min;
  private final int span;
  private final long words;
  private final long ranks;
  private int members;

  /// Adds the phases that fill it.
  KeyBitmap(IntegerVector keys, Phases phases, Workspace workspace) {
    this.keys = keys;
    this.min = keys.min();
    this.span = (int) (keys.max() - min + 1);
    this.words = workspace.newBuffer().reserveZeroed(BitmapMatcher.bytesFor(span));
    this.ranks = workspace.newBuffer().reserve(BitmapMatcher.bytesFor(span) / 2);
    phases.addForRows(keys.length(), this::addRows);
    phases.add(this::countRanks);
  }

  static boolean suits(FlatVector keys, MemoryScope memory) {
    long sparse = Math.min(LARGEST_SPARSE, SPARSE_BITS_PER_ROW * keys.length());
    long limit =
        Math.clamp(
            Math.max(Math.min(sparse, memory.allowance()), DENSE_BITS_PER_ROW * keys.length()),
            ALWAYS_DENSE,
            Integer.MAX_VALUE);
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
    if (isFull()) {
      return (int) position;
    }
    long below = Memory.getLong(words + 8 * (position >>> 6)) & ~(-1L << position);
    return Memory.getInt(ranks + 4 * (position >>> 6)) + Long.bitCount(below);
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
        if (position >>> 6 != index) {
          addBits(index, bits);
          index = position >>> 6;
          bits = 0;
        }
        bits |= 1L << position;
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
    for (int word = 0; word <= span / Long.SIZE; word++) {
      Memory.putInt(ranks + 4L * word, count);
      count += Long.bitCount(Memory.getLong(words + 8L * word));
    }
    members = count;
  }

  private void matchWide(WideVector values, long[] mask) {
    Bits.fill(mask, values.length(), false);
    for (int row = 0; row < values.length(); row++) {
      long low = values.low(row);
      if (values.high(row) == low >> 63 && low >= min && low <= keys.max()) {
        mask[row >>> 6] |=
            (Memory.getLong(words + 8 * ((low - min) >>> 6)) >>> (low - min) & 1) << row;
      }
    }
  }

  final class Tester implements Matcher {
    private final VectorBuffer flattened;
    private final BitmapMatcher matcher;
    private FlatVector latest = keys;

    private Tester(Workspace workspace) {
      this.flattened = workspace.newVectorBuffer();
      this.matcher = new BitmapMatcher(workspace);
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
      } else if (isFull() && integers.min() >= min && integers.max() <= keys.max()) {
        Bits.fill(mask, rows, true);
      } else {
        matcher.match(integers, min, span, words, mask);
      }
      long[] validity = latest.validity();
      if (validity != null) {
        Bits.and(mask, validity, rows);
      }
    }
  }
}
