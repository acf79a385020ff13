package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A column's distinct values in order, and each row's position among them.
///
/// @param entries without NULL
/// @param codes NULL where the column is
public record DistinctValues(FlatVector entries, IntegerVector codes) {
  /// Null if there are none, or more than `limit`. The entries share the column's strings.
  ///
  /// @param estimate of their number, for when the first rows suggest that there are too many
  public static @Nullable DistinctValues of(
      FlatVector column, int limit, LongSupplier estimate, Workspace workspace) {
    int rows = column.length();
    long codes = workspace.newBuffer().reserve(4L * rows);
    int[] firstRows = new FirstRows(column, workspace).number(codes, limit, estimate);
    if (firstRows == null || firstRows.length == 0) {
      return null;
    }
    int count = firstRows.length;
    VectorBuffer buffer = workspace.newVectorBuffer();
    FlatVector entries = buffer.gather(column, firstRows, count);
    RowSorter sorter = new RowSorter(List.of(SortKey.ascending(0)), workspace);
    int[] idByRank = sorter.sort(Batch.of(count, List.of(entries)), count);
    sorter.release();
    if (idByRank == null) {
      return renumbered(entries, codes, rows, null, column.validity());
    }
    int[] rankOfId = new int[count];
    int[] rowByRank = new int[count];
    for (int rank = 0; rank < count; rank++) {
      rankOfId[idByRank[rank]] = rank;
      rowByRank[rank] = firstRows[idByRank[rank]];
    }
    return renumbered(
        buffer.gather(column, rowByRank, count), codes, rows, rankOfId, column.validity());
  }

  /// Null if there are none.
  public static @Nullable DistinctValues of(DictionaryVector column, Workspace workspace) {
    int rows = column.length();
    IntegerVector given = column.codes();
    long codes = workspace.newBuffer().reserve(4L * rows);
    workspace
        .kernels()
        .move()
        .convert(given.address(), given.width(), rows, 0, codes, Integer.BYTES);
    int[] ranks = new int[column.dictionary().size()];
    for (int row = 0; row < rows; row++) {
      if (!given.isNull(row)) {
        ranks[Memory.getInt(codes + 4L * row)] = 1;
      }
    }
    int[] used = IntStream.range(0, ranks.length).filter(code -> ranks[code] != 0).toArray();
    FlatVector entries =
        workspace.newVectorBuffer().gather(column.dictionary().entries(), used, used.length);
    DistinctValues sorted = of(entries, used.length, () -> used.length, workspace);
    if (sorted == null) {
      return null;
    }
    for (int i = 0; i < used.length; i++) {
      ranks[used[i]] = (int) sorted.codes.getLong(i);
    }
    return renumbered(sorted.entries, codes, rows, ranks, given.validity());
  }

  private static DistinctValues renumbered(
      FlatVector entries,
      long codes,
      int rows,
      int @Nullable [] ranks,
      long @Nullable [] validity) {
    for (int row = 0; ranks != null && row < rows; row++) {
      Memory.putInt(codes + 4L * row, ranks[Memory.getInt(codes + 4L * row)]);
    }
    return new DistinctValues(
        entries, new IntegerVector(codes, Integer.BYTES, rows, validity, 0, entries.length() - 1));
  }
}
