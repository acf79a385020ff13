package dev.sheaf.store.rowset;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The live rows of a part from `from` up to `to`.
///
/// @param number what the ids of its rows know the part by
/// @param only if there is one, the rows must be in it too
public record PartRange(Part part, int number, int from, int to, @Nullable RoaringBitmap only) {
  public static PartRange of(Part part, int number) {
    return new PartRange(part, number, 0, part.rows(), null);
  }

  public static long rowId(int number, int row) {
    return (long) number << Integer.SIZE | row;
  }

  public static int numberOf(long rowId) {
    return (int) (rowId >>> Integer.SIZE);
  }

  public static int rowOf(long rowId) {
    return (int) rowId;
  }

  public PartRange between(int start, int end) {
    return new PartRange(part, number, start, end, only);
  }
}
