package dev.sheaf.store.order;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import java.util.Arrays;
import java.util.List;

/// Some flat columns of a batch, by which rows compare as segments are sorted.
public final class KeyColumns {
  private final FlatVector[] columns;

  // The first column decides most comparisons, and is mostly an integer. Otherwise `width` is 0.
  private final long address;
  private final int width;

  public KeyColumns(Batch rows, List<Integer> positions) {
    this.columns = new FlatVector[positions.size()];
    Arrays.setAll(columns, index -> (FlatVector) rows.column(positions.get(index)));
    boolean quick =
        columns.length > 0 && columns[0] instanceof IntegerVector && !columns[0].mayHaveNulls();
    this.address = quick ? columns[0].address() : 0;
    this.width = quick ? columns[0].width() : 0;
  }

  public int compare(int row, KeyColumns other, int otherRow) {
    if (width == 0 || other.width == 0) {
      return compareFrom(0, row, other, otherRow);
    }
    long mine = Memory.getInteger(address, width, row);
    long theirs = Memory.getInteger(other.address, other.width, otherRow);
    return mine != theirs ? (mine < theirs ? -1 : 1) : compareFrom(1, row, other, otherRow);
  }

  /// The first row after `row`, which is below the other, that is not; or else `end`. It costs the
  /// logarithm of the distance.
  public int gallop(int row, int end, KeyColumns other, int otherRow) {
    int below = row;
    int step = 1;
    while (below + step < end && compare(below + step, other, otherRow) < 0) {
      below += step;
      step *= 2;
    }
    int notBelow = Math.min(end, below + step);
    while (notBelow - below > 1) {
      int middle = (below + notBelow) >>> 1;
      if (compare(middle, other, otherRow) < 0) {
        below = middle;
      } else {
        notBelow = middle;
      }
    }
    return notBelow;
  }

  public List<Value> valuesAt(int row) {
    Value[] values = new Value[columns.length];
    Arrays.setAll(values, index -> columns[index].get(row));
    return Arrays.asList(values);
  }

  private int compareFrom(int first, int row, KeyColumns other, int otherRow) {
    int order = 0;
    for (int index = first; order == 0 && index < columns.length; index++) {
      FlatVector mine = columns[index];
      FlatVector theirs = other.columns[index];
      order =
          mine.isNull(row) || theirs.isNull(otherRow)
              ? Boolean.compare(theirs.isNull(otherRow), mine.isNull(row))
              : Rows.compare(mine, row, theirs, otherRow);
    }
    return order;
  }
}
