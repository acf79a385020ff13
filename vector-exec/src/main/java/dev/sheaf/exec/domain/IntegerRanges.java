package dev.sheaf.exec.domain;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BitmapMatcher;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.LongStream;

/// Sorted, disjoint, closed ranges of longs, and the quickest way to test integers against them.
final class IntegerRanges {
  /// Up to this many ranges, one SIMD pass for each beats a lookup for each row.
  private static final int FEW = 4;

  private static final long LARGEST_BITMAP = 1 << 22;

  private final long[] lows;
  private final long[] highs;
  private final long[] scratch = new long[Bits.words(Batch.MAX_ROWS)];
  private final Kernels kernels;
  private final Buffer members;
  private final BitmapMatcher matcher;
  private long membersMin;
  private long membersMax;

  IntegerRanges(long[] lows, long[] highs, Workspace workspace) {
    this.kernels = workspace.kernels();
    this.members = workspace.newBuffer();
    this.matcher = new BitmapMatcher(workspace);
    this.lows = lows;
    this.highs = highs;
  }

  /// The part of a domain of integers that fits 64 bits.
  static IntegerRanges of(Domain domain, Workspace workspace) {
    Value min = Value.of(Long.MIN_VALUE);
    Value max = Value.of(Long.MAX_VALUE);
    long[] lows = new long[domain.ranges().size()];
    long[] highs = new long[lows.length];
    int count = 0;
    for (Range range : domain.ranges()) {
      if (!range.endsBefore(min) && !range.startsAfter(max)) {
        lows[count] = range.low() instanceof Value.Int(long low) ? low : Long.MIN_VALUE;
        highs[count++] = range.high() instanceof Value.Int(long high) ? high : Long.MAX_VALUE;
      }
    }
    return new IntegerRanges(Arrays.copyOf(lows, count), Arrays.copyOf(highs, count), workspace);
  }

  /// The runs of set bits among the first `bits`.
  static IntegerRanges ofSetBits(long[] mask, int bits, Workspace workspace) {
    BitSet set = BitSet.valueOf(mask);
    LongStream.Builder lows = LongStream.builder();
    LongStream.Builder highs = LongStream.builder();
    for (int low = set.nextSetBit(0); low >= 0 && low < bits; ) {
      int end = set.nextClearBit(low);
      lows.add(low);
      highs.add(Math.min(end, bits) - 1);
      low = set.nextSetBit(end);
    }
    return new IntegerRanges(lows.build().toArray(), highs.build().toArray(), workspace);
  }

  /// It may be used again.
  void release() {
    members.release();
    matcher.release();
  }

  /// Marks the rows whose value plus `base` is in a range, ignoring validity.
  void match(IntegerVector vector, long base, long[] mask) {
    int rows = vector.length();
    long min = vector.min() + base;
    long max = vector.max() + base;
    int first = firstReaching(min);
    int end = firstReaching(max);
    end += end < lows.length && lows[end] <= max ? 1 : 0;
    if (first == end || (lows[first] <= min && highs[first] >= max)) {
      Bits.fill(mask, rows, first != end);
    } else if (end - first <= FEW) {
      for (int range = first; range < end; range++) {
        long low = Math.max(lows[range], min) - base;
        long high = Math.min(highs[range], max) - base;
        long[] target = range == first ? mask : scratch;
        kernels.match().between(vector.address(), vector.width(), rows, low, high, target);
        if (range != first) {
          Bits.or(mask, scratch, rows);
        }
      }
    } else if (coverWithBitmap(min, max)) {
      matcher.match(vector, membersMin - base, span(), members.address(), mask);
    } else {
      Bits.fill(mask, rows, false);
      for (int row = 0; row < rows; row++) {
        long value = vector.getLong(row) + base;
        int range = firstReaching(value);
        mask[row >>> 6] |= (range < lows.length && lows[range] <= value ? 1L : 0L) << row;
      }
    }
  }

  /// Grows the bitmap of members, with room to spare, until it spans the bounds, if it can.
  private boolean coverWithBitmap(long min, long max) {
    boolean empty = members.capacity() == 0;
    if (!empty && min >= membersMin && max <= membersMax) {
      return true;
    }
    long low = empty ? min : Math.min(min, membersMin);
    long high = empty ? max : Math.max(max, membersMax);
    if (Long.compareUnsigned(high - low, LARGEST_BITMAP) > 0) {
      return false;
    }
    long spare = (high - low) / 4;
    membersMin = Math.max(low, Long.MIN_VALUE + spare) - spare;
    membersMax = Math.min(high, Long.MAX_VALUE - spare) + spare;
    long[] bits = new long[Bits.words(span() + 1)];
    for (int i = firstReaching(membersMin); i < lows.length && lows[i] <= membersMax; i++) {
      int from = (int) (Math.max(lows[i], membersMin) - membersMin);
      Bits.setRange(bits, from, (int) (Math.min(highs[i], membersMax) - membersMin) + 1);
    }
    Memory.copy(bits, members.reserve(BitmapMatcher.bytesFor(span())), bits.length);
    return true;
  }

  private int span() {
    return (int) (membersMax - membersMin + 1);
  }

  private int firstReaching(long value) {
    int index = Arrays.binarySearch(highs, value);
    return index >= 0 ? index : -index - 1;
  }
}
