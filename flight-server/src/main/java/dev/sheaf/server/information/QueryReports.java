package dev.sheaf.server.information;

import dev.sheaf.server.advice.Advisor;
import dev.sheaf.server.advice.Finding;
import dev.sheaf.server.advice.Workload;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.history.QueryRecord;
import java.time.Instant;
import java.util.function.Predicate;

/// Answers the statements about past queries, and what they suggest.
record QueryReports(Surroundings here) {
  SystemTable<?> queries() {
    return Reports.listing("queries", here.facts().queries().seenWith(here.rights()))
        .text("QueryId", query -> Long.toString(query.id()))
        .time("StartTime", query -> Instant.ofEpochMilli(query.startMillis()))
        .real("Millis", query -> Math.rint(query.nanos() / 1e3) / 1e3)
        .text("State", QueryRecord::state)
        .text("User", QueryRecord::user)
        .text("Db", QueryRecord::database)
        .number("RowCount", QueryRecord::rows)
        .number("PeakBytes", QueryRecord::peakBytes)
        .text("HasProfile", query -> String.valueOf(query.showsProfileTo(here.rights())))
        .text("Statement", QueryRecord::text);
  }

  SystemTable<?> profile(String id) {
    return Reports.listing("profile", here.facts().queries().find(id, here.rights()).lines())
        .text("Profile", line -> line);
  }

  SystemTable<?> advice(TableState table, Predicate<String> isValid) {
    Workload workload = here.facts().scans().workloadOf(table, here.whole());
    return Reports.listing("advice", Advisor.advise(table, workload, isValid))
        .text("Finding", finding -> finding.kind().title())
        .text("Evidence", Finding::evidence)
        .text("Statement", Finding::statement);
  }
}
