package dev.sheaf.server.advice;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/// The recorded scans of one table.
public record Workload(Map<ScanShape, ScanTotals> scans) {
  /// The rows that filters on one column had to read, only to remove them.
  ///
  /// @param scans those that had such a filter
  record Waste(int columnId, long scans, long tested, long removed) {
    double share() {
      return removed / (double) Math.max(1, tested);
    }
  }

  long sum(Predicate<ScanShape> shapes, ToLongFunction<ScanTotals> figure) {
    return Maps.filterKeys(scans, shapes::test).values().stream().mapToLong(figure).sum();
  }

  long count() {
    return sum(_ -> true, ScanTotals::scans);
  }

  Instant since() {
    return Instant.ofEpochMilli(
            scans.values().stream().mapToLong(ScanTotals::sinceMillis).min().orElseThrow())
        .truncatedTo(ChronoUnit.SECONDS);
  }

  /// Of conditions of these kinds.
  Waste wasteOn(int columnId, Set<ScanShape.Kind> kinds) {
    Predicate<ScanShape> filters =
        shape -> shape.kindOn(columnId).filter(kinds::contains).isPresent();
    Function<ScanTotals, ScanTotals.Sifted> rows =
        each -> each.filters().getOrDefault(columnId, ScanTotals.Sifted.NOTHING);
    return new Waste(
        columnId,
        sum(filters, ScanTotals::scans),
        sum(filters, each -> rows.apply(each).tested()),
        sum(filters, each -> rows.apply(each).removed()));
  }
}
