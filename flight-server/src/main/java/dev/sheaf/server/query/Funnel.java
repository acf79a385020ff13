package dev.sheaf.server.query;

import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.store.scan.TableScan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Where the rows of a table went in one scan. Each is in exactly one step, or was passed on.
///
/// @param rows those of the table, with any that are marked as deleted; in a recursion, once for
///   each round
/// @param passed those that the scan gave to the next operator
public record Funnel(long rows, List<Step> steps, long passed) {
  static final String ROWS_IN_TABLE = "rows in table";

  private static final List<String> COUNTERS =
      Stream.concat(
              Stream.of(PruningStep.values()).map(PruningStep::counterName),
              Stream.of(
                  TableScan.ROWS_DELETED,
                  TableScan.ROWS_REMOVED_BY_FILTERS,
                  TableScan.ROWS_NOT_NEEDED,
                  TableScan.ROWS_FROM_METADATA))
          .toList();

  /// The rows that went one way.
  ///
  /// @param name that of its counter
  public record Step(String name, long rows) {}

  static Funnel of(Map<String, Long> counters) {
    return new Funnel(
        counters.getOrDefault(ROWS_IN_TABLE, 0L),
        COUNTERS.stream().map(name -> new Step(name, counters.getOrDefault(name, 0L))).toList(),
        counters.getOrDefault(TableScan.ROWS_PASSED, 0L));
  }
}
