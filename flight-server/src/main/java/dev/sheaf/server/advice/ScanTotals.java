package dev.sheaf.server.advice;

import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.store.scan.TableScan;
import java.util.HashMap;
import java.util.Map;

/// The sums of what some scans did.
///
/// @param sinceMillis when the first ended
/// @param skippedByOrder the rows that zone maps and the prefix index removed
/// @param filters by the ids of the columns whose filters removed rows one by one
record ScanTotals(
    long sinceMillis, long scans, long skippedByOrder, long passed, Map<Integer, Sifted> filters) {
  record Sifted(long tested, long removed) {
    static final Sifted NOTHING = new Sifted(0, 0);

    Sifted plus(Sifted other) {
      return new Sifted(tested + other.tested, removed + other.removed);
    }
  }

  static ScanTotals ofOne(Plan.Scan scan, Map<String, Long> counters, long millis) {
    Map<Integer, Sifted> filters = new HashMap<>();
    if (counters.getOrDefault(TableScan.ROWS_REMOVED_BY_FILTERS, 0L) > 0) {
      for (ColumnFilter filter : scan.filters()) {
        filters.put(
            filter.columnId(),
            new Sifted(
                counters.getOrDefault(TableScan.rowsTestedOn(filter.columnId()), 0L),
                counters.getOrDefault(TableScan.rowsRemovedOn(filter.columnId()), 0L)));
      }
    }
    return new ScanTotals(
        millis,
        1,
        counters.getOrDefault(PruningStep.SEGMENT_ZONE_MAPS.counterName(), 0L)
            + counters.getOrDefault(PruningStep.PREFIX_INDEX.counterName(), 0L)
            + counters.getOrDefault(PruningStep.PAGE_ZONE_MAPS.counterName(), 0L),
        counters.getOrDefault(TableScan.ROWS_PASSED, 0L),
        filters);
  }

  ScanTotals plus(ScanTotals other) {
    Map<Integer, Sifted> both = new HashMap<>(filters);
    other.filters.forEach((column, rows) -> both.merge(column, rows, Sifted::plus));
    return new ScanTotals(
        Math.min(sinceMillis, other.sinceMillis),
        scans + other.scans,
        skippedByOrder + other.skippedByOrder,
        passed + other.passed,
        both);
  }
}
