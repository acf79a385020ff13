package dev.sheaf.exec.window;

import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// One sort, and the calls that are evaluated over it.
///
/// @param passedColumns how many of the first input columns come out again
/// @param sortOrder how a partition's rows are sorted, which is `order` or a way to break its ties
/// @param previousColumns for a call's number, if it is to skip repeats: the column that has the
///   row number of each row's previous occurrence in its partition
record WindowSpec(
    List<DataType> types,
    int passedColumns,
    List<Integer> partition,
    List<SortKey> order,
    List<SortKey> sortOrder,
    List<WindowCall> calls,
    Map<Integer, Integer> previousColumns) {

  List<SortKey> sortKeys() {
    return Stream.concat(partition.stream().map(SortKey::ascending), sortOrder.stream()).toList();
  }

  /// The columns that tell a partition's groups of peers apart, or none if no call cares.
  List<Integer> peerColumns() {
    return calls.stream().anyMatch(WindowSpec::seesPeers)
        ? order.stream().map(SortKey::column).toList()
        : List.of();
  }

  /// The columns whose NULLs some call ignores.
  Set<Integer> sparseColumns() {
    Set<Integer> columns = new HashSet<>();
    for (WindowCall call : calls) {
      if (call instanceof WindowCall.Positional positional && positional.ignoreNulls()) {
        columns.add(positional.arguments().getFirst());
      }
    }
    return columns;
  }

  private static boolean seesPeers(WindowCall call) {
    return switch (call) {
      case WindowCall.Aggregate aggregate -> seesPeers(aggregate.frame());
      case WindowCall.Positional positional ->
          switch (positional.function()) {
            case ROW_NUMBER, NTILE, LAG, LEAD -> false;
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> seesPeers(positional.frame());
          };
    };
  }

  private static boolean seesPeers(Frame frame) {
    return frame.unit() != Frame.Unit.ROWS;
  }
}
