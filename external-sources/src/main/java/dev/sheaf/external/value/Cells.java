package dev.sheaf.external.value;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.external.file.Faults;
import java.util.Arrays;

/// Where the values of some rows lie in a block of text. A cell is a long that holds a value's
/// start, length and kind.
public final class Cells {
  /// A value without quotes, or a JSON number or boolean.
  public static final int BARE = 1;

  public static final int QUOTED = 2;

  /// A JSON string, which is text even if it looks like a number.
  public static final int STRING = 3;

  /// A JSON array or object.
  public static final int NESTED = 4;

  /// No value at all.
  public static final long ABSENT = 0;

  /// Bounds the memory of a batch of many columns.
  private static final int MOST = 1 << 18;

  private static final int KIND_BITS = 3;

  private long[] cells = new long[0];
  private int[] spans = new int[0];
  private int[] positions = new int[0];
  private int width;
  private int rows;

  public static long of(int start, int length, int kind) {
    return (long) start << 32 | (long) length << KIND_BITS | kind;
  }

  public static int start(long cell) {
    return (int) (cell >>> 32);
  }

  public static int length(long cell) {
    return (int) cell >>> KIND_BITS;
  }

  public static int kind(long cell) {
    return (int) cell & ((1 << KIND_BITS) - 1);
  }

  /// Starts on rows of `rowWidth` cells.
  ///
  /// @param columnPositions where in a row each of the table's columns is
  public void reset(int rowWidth, int[] columnPositions) {
    width = rowWidth;
    positions = columnPositions;
    rows = 0;
  }

  public boolean isFull() {
    return rows == Batch.MAX_ROWS || rows * width >= MOST;
  }

  /// The index in [#array] of room for the next row, which counts once it is ended.
  public int nextRow() {
    int at = rows * width;
    if (at + width > cells.length) {
      cells = Arrays.copyOf(cells, Math.min(2 * at, MOST) + width);
    }
    return at;
  }

  /// Ends the row whose text runs from `start` up to `end`.
  public void endRow(int start, int end) {
    if (2 * rows == spans.length) {
      spans = Arrays.copyOf(spans, 4 * rows + 2);
    }
    spans[2 * rows] = start;
    spans[2 * rows++ + 1] = end;
  }

  /// Ends a row that has no values, since it cannot be read.
  public void endBadRow(int start, int end, Faults faults, Faults.Fault fault) {
    int at = nextRow();
    Arrays.fill(cells, at, at + width, ABSENT);
    faults.add(rows, fault);
    endRow(start, end);
  }

  public long[] array() {
    return cells;
  }

  public int rows() {
    return rows;
  }

  public int width() {
    return width;
  }

  /// How many of the table's columns the rows have.
  public int columns() {
    return positions.length;
  }

  /// The index of a column's first cell. Each further one is [#width] on.
  public int first(int column) {
    return positions[column];
  }

  public int rowStart(int row) {
    return spans[2 * row];
  }

  public int rowEnd(int row) {
    return spans[2 * row + 1];
  }
}
