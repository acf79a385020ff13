package dev.sheaf.server.statement;

import dev.sheaf.planner.plan.Plan;
import dev.sheaf.server.advice.ScanLog;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.history.QueryHistory;
import dev.sheaf.server.history.QueryRecord;
import dev.sheaf.server.query.Measurement;
import dev.sheaf.server.query.QueryProfile;
import dev.sheaf.server.vitals.Measure;
import dev.sheaf.server.vitals.Vitals;
import dev.sheaf.store.scan.TableScan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Notes what each statement did, as it ends: for its user, for advice, and for the node's metrics.
public final class Recorder {
  private static final Logger LOGGER = LoggerFactory.getLogger(Recorder.class);

  private final QueryHistory history;
  private final ScanLog scans;
  private final Vitals vitals;

  public Recorder(QueryHistory history, ScanLog scans, Vitals vitals) {
    this.history = history;
    this.scans = scans;
    this.vitals = vitals;
  }

  /// What the statement has done stands, so this never throws.
  ///
  /// @param measurement null if it ran no plan
  void record(Run run, String text, @Nullable Measurement measurement) {
    try {
      long nanos = run.nanos();
      QueryProfile profile =
          measurement != null && run.wantsProfile() ? measurement.profile() : null;
      String state = run.failure().map(failure -> failure.code().name()).orElse(QueryRecord.OK);
      SessionState session = run.session();
      history.add(
          session.id(),
          new QueryRecord(
              run.id(),
              run.userId(),
              session.login().name(),
              session.database(),
              AuditLog.excerpt(text),
              run.startMillis(),
              nanos,
              state,
              measurement == null ? 0 : measurement.rows(),
              run.workspace().memory().peakBytes(),
              profile != null,
              run.isConcealed()),
          profile);
      vitals.add(Measure.STATEMENTS, 1);
      vitals.add(Measure.STATEMENTS_FAILED, state.equals(QueryRecord.OK) ? 0 : 1);
      vitals.add(Measure.STATEMENTS_SLOW, run.isSlow() ? 1 : 0);
      vitals.add(Measure.STATEMENT_TIME, nanos);
      if (measurement != null) {
        recordScans(measurement, run.catalog());
      }
    } catch (RuntimeException e) {
      LOGGER.warn("A statement could not be recorded", e);
    }
  }

  private void recordScans(Measurement measurement, Catalog catalog) {
    List<Plan.Scan> all = measurement.plan().scans();
    for (Plan.Scan scan : all) {
      Map<String, Long> counters = measurement.counters(scan);
      vitals.add(Measure.ROWS_READ, counters.getOrDefault(TableScan.ROWS_READ, 0L));
      vitals.add(Measure.BYTES_READ, counters.getOrDefault(TableScan.BYTES_READ, 0L));
      vitals.add(
          Measure.BYTES_FROM_DISK, counters.getOrDefault(TableScan.BYTES_READ_FROM_DISK, 0L));
      scans.add(scan, counters, all.size() == 1 ? measurement.plan() : null, catalog);
    }
  }
}
