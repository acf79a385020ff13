package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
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
    int[] firstRows = new FirstRows(column, workspace).number(codes, limit);
    if (firstRows == null || firstRows.length == 0) {
      return null;
    }
    int count = firstRows.length;
    VectorBuffer buffer = workspace.newVectorBuffer();
    FlatVector entries = buffer.gather(column, firstRows, count);
    RowSorter sorter = new RowSorter(List.of(SortKey.ascending(0)), workspace);
    int[] idByRank = sorter.sort(Batch.of(count, List.of(entries)), count);
    sorter.release();
    if (idByRank != null) {
      int[] rankOfId = new int[count];
      int[] rowByRank = new int[count];
      for (int rank = 0; rank < count; rank++) {
        rankOfId[idByRank[rank]] = rank;
        rowByRank[rank] = firstRows[idByRank[rank]];
      }
      for (int row = 0; row < rows; row++) {
        Memory.putInt(codes + 4L * row, rankOfId[Memory.getInt(codes + 4L * row)]);
      }
      entries = buffer.gather(column, rowByRank, count);
    }
    return new DistinctValues(
        entries, new IntegerVector(codes, Integer.BYTES, rows, column.validity(), 0, count - 1));
  }
}
