package dev.sheaf.external.file;

import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// What is wrong with some rows of one batch: the first thing, for each.
public final class Faults {
  private static final int LONGEST_VALUE = 60;

  private final SortedMap<Integer, Fault> byRow = new TreeMap<>();
  private int emptyRows;

  /// What is wrong with one.
  ///
  /// @param column null if it is the row as a whole
  /// @param value null if the problem does not start from one
  public record Fault(@Nullable String column, @Nullable String value, String problem) {}

  public void add(int row, String problem) {
    add(row, new Fault(null, null, problem));
  }

  public void add(int row, String column, String value, String problem) {
    boolean isLong = value.codePointCount(0, value.length()) > LONGEST_VALUE;
    add(
        row,
        new Fault(
            column,
            isLong ? value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "..." : value,
            problem));
  }

  public void add(int row, Fault fault) {
    byRow.putIfAbsent(row, fault);
  }

  /// Counts a line of only separators, which is no row of the batch.
  public void addEmptyRow() {
    emptyRows++;
  }

  public int emptyRows() {
    return emptyRows;
  }

  public SortedMap<Integer, Fault> byRow() {
    return byRow;
  }

  public Faults clear() {
    byRow.clear();
    emptyRows = 0;
    return this;
  }
}
