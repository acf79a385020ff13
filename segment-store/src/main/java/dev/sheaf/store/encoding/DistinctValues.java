package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A column's distinct values in order, and each row's position among them.
///
/// @param entries without NULL
/// @param codes NULL where the column is
public record DistinctValues(FlatVector entries, IntegerVector codes) {
  /// Null if there are none, or more than `limit`. The entries share the column's strings.
  public static @Nullable DistinctValues of(FlatVector column, int limit, Workspace workspace) {
    int rows = column.length();
    long codes = workspace.newBuffer().reserve(4L * rows);
    FirstRows seen = new FirstRows(column);
    for (int row = 0; row < rows; row++) {
      Memory.putInt(codes + 4L * row, column.isNull(row) ? 0 : seen.idOf(row));
      if (seen.count > limit) {
        return null;
      }
    }
    if (seen.count == 0) {
      return null;
    }
    int[] idByRank =
        IntStream.range(0, seen.count)
            .boxed()
            .sorted((a, b) -> Rows.compare(column, seen.rowOfId[a], column, seen.rowOfId[b]))
            .mapToInt(Integer::intValue)
            .toArray();
    int[] rankOfId = new int[seen.count];
    int[] rowByRank = new int[seen.count];
    for (int rank = 0; rank < seen.count; rank++) {
      rankOfId[idByRank[rank]] = rank;
      rowByRank[rank] = seen.rowOfId[idByRank[rank]];
    }
    for (int row = 0; row < rows; row++) {
      Memory.putInt(codes + 4L * row, rankOfId[Memory.getInt(codes + 4L * row)]);
    }
    return new DistinctValues(
        workspace.newVectorBuffer().gather(column, rowByRank, seen.count),
        new IntegerVector(codes, Integer.BYTES, rows, column.validity(), 0, seen.count - 1));
  }

  /// Numbers values in the order in which they first appear.
  private static final class FirstRows {
    private final FlatVector column;

    /// An id plus one, or 0 for a free slot.
    private int[] slots = new int[1024];

    private int[] rowOfId = new int[slots.length / 2];
    private int[] hashOfId = new int[slots.length / 2];
    private int count;

    FirstRows(FlatVector column) {
      this.column = column;
    }

    int idOf(int row) {
      int hash = (int) hash(row);
      int slot = hash & (slots.length - 1);
      for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
        int id = slots[slot] - 1;
        if (hashOfId[id] == hash && equal(row, rowOfId[id])) {
          return id;
        }
      }
      rowOfId[count] = row;
      hashOfId[count] = hash;
      slots[slot] = ++count;
      if (count == rowOfId.length) {
        grow();
      }
      return count - 1;
    }

    private long hash(int row) {
      return column instanceof BytesVector strings
          ? Hashes.ofViewInMemory(strings.view(row))
          : Hashes.ofRow(column, row);
    }

    private boolean equal(int row, int other) {
      return column instanceof BytesVector strings
          ? Views.equal(strings.view(row), strings.view(other))
          : Rows.compare(column, row, column, other) == 0;
    }

    private void grow() {
      slots = new int[4 * count];
      rowOfId = Arrays.copyOf(rowOfId, 2 * count);
      hashOfId = Arrays.copyOf(hashOfId, 2 * count);
      for (int id = 0; id < count; id++) {
        int slot = hashOfId[id] & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = id + 1;
      }
    }
  }
}
