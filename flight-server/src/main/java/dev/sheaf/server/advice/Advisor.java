package dev.sheaf.server.advice;

import com.google.common.collect.Streams;
import dev.sheaf.server.catalog.TableState;
import java.util.List;
import java.util.function.Predicate;

/// Finds what is worth changing about a table, from how it is stored and how it has been scanned.
public final class Advisor {
  /// Fewer rows than this are read in about the time that a query takes to plan.
  static final long MANY_ROWS = 100_000;

  /// Fewer scans than this are no habit.
  static final long REPEATS = 3;

  private Advisor() {}

  /// Those about filters come first.
  ///
  /// @param isValid whether the user could run a statement. No other is advised
  public static List<Finding> advise(
      TableState table, Workload workload, Predicate<String> isValid) {
    Subject subject = new Subject(table, isValid);
    return Streams.concat(
            new FilterAdvice(subject, workload).findings(),
            new UnusedIndexAdvice(subject, workload).findings(),
            new BucketAdvice(subject).finding().stream(),
            new ViewAdvice(subject, workload).findings())
        .toList();
  }
}
