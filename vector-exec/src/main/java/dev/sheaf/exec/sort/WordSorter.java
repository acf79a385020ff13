package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Sorts non-negative longs off-heap by their upper bits, and keeps ties in order.
///
/// It is a radix sort from the most significant digit. Each pass starts at the highest bit in which
/// its words differ, and after the first they are usually in the cache.
final class WordSorter {
  private static final int INSERTION_LIMIT = 24;

  /// More buckets than this would outgrow the first-level cache.
  private static final int MAX_DIGIT_BITS = 11;

  /// For each depth of recursion, where its buckets end.
  private final List<int[]> bucketEnds = new ArrayList<>();

  static boolean isSorted(long words, int count) {
    for (int i = 1; i < count; i++) {
      if (Memory.getLong(words + 8L * i - 8) > Memory.getLong(words + 8L * i)) {
        return false;
      }
    }
    return true;
  }

  /// @param spare room for `count` words
  /// @param lowBits the bits that are not part of the key; among ties they must be ascending
  /// @param wanted only this many words, and those that tie with them, need end up in order
  void sort(long words, long spare, int count, int lowBits, int wanted) {
    sort(words, spare, count, lowBits, wanted, 0);
  }

  private void sort(long words, long spare, int count, int lowBits, int wanted, int depth) {
    if (count <= INSERTION_LIMIT) {
      insertionSort(words, 0, count);
      return;
    }
    if (depth > 0 && isSorted(words, count)) {
      // Rows often arrive in the order of a later key, as events do in time.
      return;
    }
    int keyBits = Long.SIZE - Long.numberOfLeadingZeros(differingBits(words, count) >>> lowBits);
    if (keyBits == 0) {
      return;
    }
    int digitBits = Math.min(keyBits, Math.min(MAX_DIGIT_BITS, bitsToCount(count)));
    int buckets = 1 << digitBits;
    int[] ends = bucketEnds(depth, buckets);
    distribute(words, spare, count, lowBits + keyBits - digitBits, ends, buckets);
    if (digitBits == keyBits) {
      return;
    }
    // Neighbouring small buckets are finished together, by one insertion sort.
    int unsorted = 0;
    int start = 0;
    for (int bucket = 0; bucket < buckets && start < wanted; bucket++) {
      int end = ends[bucket];
      if (end - start > INSERTION_LIMIT) {
        insertionSort(words, unsorted, start);
        sort(words + 8L * start, spare, end - start, lowBits, wanted - start, depth + 1);
        unsorted = end;
      }
      start = end;
    }
    insertionSort(words, unsorted, start);
  }

  /// The bits that it takes to number `count` things.
  static int bitsToCount(int count) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
  }

  private int[] bucketEnds(int depth, int buckets) {
    if (depth == bucketEnds.size()) {
      bucketEnds.add(new int[buckets]);
    } else if (bucketEnds.get(depth).length < buckets) {
      bucketEnds.set(depth, new int[buckets]);
    }
    return bucketEnds.get(depth);
  }

  private static long differingBits(long words, int count) {
    long first = Memory.getLong(words);
    long differing = 0;
    for (int i = 1; i < count; i++) {
      differing |= first ^ Memory.getLong(words + 8L * i);
    }
    return differing;
  }

  private static void distribute(
      long words, long spare, int count, int shift, int[] ends, int buckets) {
    int digitMask = buckets - 1;
    Arrays.fill(ends, 0, buckets, 0);
    for (int i = 0; i < count; i++) {
      ends[(int) (Memory.getLong(words + 8L * i) >>> shift) & digitMask]++;
    }
    for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
      int size = ends[bucket];
      ends[bucket] = start;
      start += size;
    }
    for (int i = 0; i < count; i++) {
      long word = Memory.getLong(words + 8L * i);
      Memory.putLong(spare + 8L * ends[(int) (word >>> shift) & digitMask]++, word);
    }
    Memory.copy(spare, words, 8L * count);
  }

  private static void insertionSort(long words, int from, int to) {
    long first = words + 8L * from;
    for (int i = from + 1; i < to; i++) {
      long hole = words + 8L * i;
      long word = Memory.getLong(hole);
      for (; hole > first && Memory.getLong(hole - 8) > word; hole -= 8) {
        Memory.putLong(hole, Memory.getLong(hole - 8));
      }
      Memory.putLong(hole, word);
    }
  }
}
