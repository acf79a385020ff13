package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateStates;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// One merged morsel of a [Stretch], and what can be known of it without the others. It is divided
/// into pages of [Batch#MAX_ROWS] rows.
///
/// @param partitionStarts a bit for each row but the first that starts a partition
/// @param peerStarts the same for groups of peers
/// @param present for each column whose NULLs are ignored, a bit for each row that is not NULL
/// @param firstKeys the first row's peer columns
/// @param totals for a call's number, if it has them: a state for each page
record Part(
    int rows,
    Storage storage,
    long[] partitionStarts,
    long[] peerStarts,
    Map<Integer, long[]> present,
    List<Value> firstKeys,
    List<Value> lastKeys,
    Map<Integer, AggregateStates> totals) {

  sealed interface Storage {
    record InMemory(List<FlatVector> columns) implements Storage {}

    /// A batch for each column of the first page, then for each of the second, and so on.
    record OnDisk(BatchFile file) implements Storage {}
  }

  static int pagesOf(int rows) {
    return Math.ceilDiv(rows, Batch.MAX_ROWS);
  }

  /// Whether this part's first row ties with the last of the part before.
  boolean continuesPeersOf(Part previous) {
    return Arrays.compare(firstKeys.toArray(Value[]::new), previous.lastKeys.toArray(Value[]::new))
        == 0;
  }
}
