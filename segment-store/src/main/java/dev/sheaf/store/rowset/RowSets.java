package dev.sheaf.store.rowset;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/// Some rows of each of some parts, gathered by their ids. Not for several threads at once.
public final class RowSets {
  private final Map<Integer, RoaringBitmap> byNumber = new TreeMap<>();
  private int lastNumber = -1;
  private RoaringBitmap last = new RoaringBitmap();

  public void add(long rowId) {
    int number = PartRange.numberOf(rowId);
    if (number != lastNumber) {
      lastNumber = number;
      last = of(number);
    }
    last.add(PartRange.rowOf(rowId));
  }

  public void addAll(RowSets other) {
    other.byNumber.forEach((number, rows) -> of(number).or(rows));
  }

  /// The set itself, which may be added to.
  public RoaringBitmap of(int number) {
    return byNumber.computeIfAbsent(number, _ -> new RoaringBitmap());
  }

  public long count() {
    return byNumber.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  /// Those that have rows, in ascending order of the parts' numbers.
  public Map<Integer, RoaringBitmap> byNumber() {
    return Maps.filterValues(byNumber, rows -> !rows.isEmpty());
  }
}
