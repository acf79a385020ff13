package dev.sheaf.exec.window;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.MemoryScope;
import java.util.Arrays;

/// Some of a stretch's rows, such as those that start a partition, as a bitmap that can be counted
/// and searched. It is filled, then [#index]ed, and then only read.
final class Marks {
  private final int rows;
  private final long[] words;

  /// For each word, the marks in those before it.
  private final int[] counts;

  Marks(int rows, MemoryScope memory) {
    int length = rows / Long.SIZE + 2;
    memory.reserve((long) length * (Long.BYTES + Integer.BYTES));
    this.rows = rows;
    this.words = new long[length];
    this.counts = new int[length];
  }

  void add(int row) {
    Bits.set(words, row);
  }

  /// Adds the marks of a bitmap whose first bit stands for row `from`, and that has no others.
  void add(int from, long[] bits) {
    for (int i = 0, word = from >>> 6; i < bits.length; i++, word++) {
      words[word] |= bits[i] << from;
      words[word + 1] |= (bits[i] >>> 1) >>> (63 - (from & 63));
    }
  }

  void index() {
    for (int word = 1; word < words.length; word++) {
      counts[word] = counts[word - 1] + Long.bitCount(words[word - 1]);
    }
  }

  boolean has(int row) {
    return Bits.get(words, row);
  }

  int countBefore(int row) {
    return counts[row >>> 6] + Long.bitCount(words[row >>> 6] & ((1L << row) - 1));
  }

  /// The row of the mark that has `number` before it: -1 if that is negative, and the number of
  /// rows if there are too few.
  int find(long number) {
    if (number < 0 || number >= counts[counts.length - 1]) {
      return number < 0 ? -1 : rows;
    }
    int word = BinarySearch.first(0, counts.length, i -> counts[i] > number) - 1;
    long bit = Long.expand(1L << (number - counts[word]), words[word]);
    return Long.SIZE * word + Long.numberOfTrailingZeros(bit);
  }

  /// For each of `count` rows, the last marked row that is not after it.
  void fillStarts(int from, int count, int[] starts) {
    int start = find(countBefore(from) - 1L);
    if (countBefore(from) == countBefore(from + count)) {
      Arrays.fill(starts, 0, count, start);
      return;
    }
    for (int i = 0; i < count; i++) {
      start = has(from + i) ? from + i : start;
      starts[i] = start;
    }
  }

  /// For each of `count` rows, the first marked row after it, or the number of rows.
  void fillEnds(int from, int count, int[] ends) {
    int end = find(countBefore(from + count));
    if (countBefore(from) == countBefore(from + count)) {
      Arrays.fill(ends, 0, count, end);
      return;
    }
    for (int i = count - 1; i >= 0; i--) {
      ends[i] = end;
      end = has(from + i) ? from + i : end;
    }
  }

  Finder newFinder() {
    return new Finder();
  }

  /// Like [#find], and quick for the same number as last time or the next.
  final class Finder {
    private long number = -1;
    private int row = -1;

    int find(long wanted) {
      if (wanted != number) {
        long later = wanted == number + 1 && wanted > 0 ? (words[row >>> 6] >>> row) >>> 1 : 0;
        row = later == 0 ? Marks.this.find(wanted) : row + 1 + Long.numberOfTrailingZeros(later);
        number = wanted;
      }
      return row;
    }
  }
}
