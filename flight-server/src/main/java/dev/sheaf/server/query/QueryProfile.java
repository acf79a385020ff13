package dev.sheaf.server.query;

import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What each operator of a plan did. A time is summed over threads and nodes, so the operators' may
/// add up to more than the statement's.
///
/// @param operators each before its inputs, from the one that gives the result
/// @param notes such as which view was used
/// @param plan as EXPLAIN prints it, with the figures
/// @param footer lines about the nodes
public record QueryProfile(
    List<Operator> operators, List<String> notes, List<String> plan, List<String> footer) {
  /// One operator, on all nodes together.
  ///
  /// @param depth the number of operators between it and the result
  /// @param table the database and name of the one that it scans, or empty
  /// @param nodes empty unless several took part in it
  /// @param funnel null unless it scans one of Sheaf's own tables
  public record Operator(
      int depth,
      String title,
      List<String> details,
      List<String> table,
      @Nullable Long estimatedRows,
      long rows,
      long nanos,
      Map<String, Long> counters,
      List<Share> nodes,
      @Nullable Funnel funnel) {}

  /// One node's part of an operator's work.
  public record Share(String node, long rows, long nanos) {}

  public List<String> lines(long totalNanos) {
    return Streams.concat(
            plan.stream(), Stream.of("total time: " + millis(totalNanos)), footer.stream())
        .toList();
  }

  static String millis(long nanos) {
    return BigDecimal.valueOf(nanos / 1000, 3) + " ms";
  }

  /// About how much of the heap it takes.
  public long bytes() {
    return 4 * plan.stream().mapToLong(line -> line.length() + 32).sum();
  }
}
