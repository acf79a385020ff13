package dev.sheaf.exec.sketch;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/// A set of unsigned 64-bit integers on the heap, while it is being worked on: a Roaring bitmap of
/// lower halves for each upper half. [Bitmaps] has its bytes.
public final class Bitmap {
  /// Each takes a few hundred bytes of the heap.
  private static final int MAX_UPPER_HALVES = 1 << 18;

  /// None is empty.
  final NavigableMap<Integer, RoaringBitmap> parts = new TreeMap<>(Integer::compareUnsigned);

  private int lastUpper;
  private @Nullable RoaringBitmap last;

  public void add(long value) {
    int upper = (int) (value >>> Integer.SIZE);
    if (last == null || upper != lastUpper) {
      lastUpper = upper;
      last = part(upper);
    }
    last.add((int) value);
  }

  public long count() {
    long count = 0;
    for (RoaringBitmap part : parts.values()) {
      count += part.getLongCardinality();
    }
    return count;
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  /// It must not be empty.
  public long min() {
    return join(parts.firstKey(), parts.firstEntry().getValue().first());
  }

  /// It must not be empty.
  public long max() {
    return join(parts.lastKey(), parts.lastEntry().getValue().last());
  }

  public Bitmap or(Bitmap other) {
    other.parts.forEach((upper, theirs) -> part(upper).or(theirs));
    return this;
  }

  public Bitmap xor(Bitmap other) {
    other.parts.forEach((upper, theirs) -> part(upper).xor(theirs));
    return withoutEmptyParts();
  }

  public Bitmap and(Bitmap other) {
    parts.forEach((upper, own) -> own.and(other.parts.getOrDefault(upper, new RoaringBitmap())));
    return withoutEmptyParts();
  }

  public Bitmap andNot(Bitmap other) {
    parts.forEach((upper, own) -> own.andNot(other.parts.getOrDefault(upper, new RoaringBitmap())));
    return withoutEmptyParts();
  }

  /// How many values are less than this one.
  public long rankOf(long value) {
    int upper = (int) (value >>> Integer.SIZE);
    long rank = 0;
    for (RoaringBitmap part : parts.headMap(upper).values()) {
      rank += part.getLongCardinality();
    }
    RoaringBitmap part = parts.get(upper);
    return part == null || (int) value == 0 ? rank : rank + part.rankLong((int) value - 1);
  }

  /// Keeps the values whose rank, counted from 0, is at least `from` and less than `to`.
  public Bitmap keepRanks(long from, long to) {
    long before = 0;
    for (RoaringBitmap part : parts.values()) {
      long count = part.getLongCardinality();
      if (to - before < count) {
        part.remove(lowerHalfAt(part, Math.max(0, to - before)), 1L << Integer.SIZE);
      }
      if (from - before >= part.getLongCardinality()) {
        part.clear();
      } else if (from > before) {
        part.remove(0L, lowerHalfAt(part, from - before));
      }
      before += count;
    }
    return withoutEmptyParts();
  }

  /// Visits the values in ascending order.
  public void forEach(LongConsumer visitor) {
    parts.forEach(
        (upper, part) -> {
          for (PeekableIntIterator lower = part.getIntIterator(); lower.hasNext(); ) {
            visitor.accept(join(upper, lower.next()));
          }
        });
  }

  /// The part for an upper half, to which the caller adds something.
  RoaringBitmap part(int upper) {
    RoaringBitmap part = parts.computeIfAbsent(upper, _ -> new RoaringBitmap());
    if (parts.size() > MAX_UPPER_HALVES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The values of a BITMAP may differ in their upper 32 bits in at most %d ways; use smaller numbers, or count(DISTINCT)"
              .formatted(MAX_UPPER_HALVES));
    }
    return part;
  }

  Bitmap withoutEmptyParts() {
    parts.values().removeIf(RoaringBitmap::isEmpty);
    last = null;
    return this;
  }

  private static long lowerHalfAt(RoaringBitmap part, long rank) {
    return Integer.toUnsignedLong(part.select((int) rank));
  }

  private static long join(int upper, int lower) {
    return (long) upper << Integer.SIZE | Integer.toUnsignedLong(lower);
  }
}
