package dev.sheaf.perf.run;

import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// A server's start, a query for one day, and the statements behind the console's pages, with no
/// rows and with a segment in each of many tablets.
public record TabletsBenchmark(int days, int buckets) {
  /// Enough that no bucket is likely to stay empty.
  private static final int ROWS_PER_TABLET = 20;

  private static final int DAYS_PER_LOAD = 50;

  private static final List<String> TABLE_PAGE =
      List.of(
          "SHOW DATA FROM t",
          "SHOW CREATE TABLE t",
          "ADVISE TABLE t",
          "SHOW DATA SKEW FROM t",
          "SHOW PARTITIONS FROM t LIMIT 51");
  private static final List<String> NODES_PAGE = List.of("SHOW BACKENDS", "SHOW FRONTENDS");

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Tablets",
            "Start (s)",
            "Planning one day (ms)",
            "Running it (ms)",
            "Console: table (ms)",
            "Console: nodes (ms)"));
    try (FlightConnection server = sheaf.start(folder, limits)) {
      create(server);
    }
    table.add(measure(sheaf, limits, folder, 0));
    try (FlightConnection server = sheaf.start(folder, limits)) {
      fill(server);
    }
    table.add(measure(sheaf, limits, folder, (long) days * buckets));
    return Markdown.table(table);
  }

  void create(FlightConnection server) {
    server.update(
        "CREATE TABLE t (day DATE, n BIGINT) PARTITION BY (day) DISTRIBUTED BY HASH(n) BUCKETS "
            + buckets);
  }

  void fill(FlightConnection server) {
    long daily = (long) ROWS_PER_TABLET * buckets;
    for (int day = 0; day < days; day += DAYS_PER_LOAD) {
      server.update(
          "INSERT INTO t SELECT days_add(DATE '2020-01-01', n DIV %d), n FROM generate_series(%d, %d) s (n)"
              .formatted(daily, day * daily, Math.min(days, day + DAYS_PER_LOAD) * daily - 1));
    }
    server.update("ALTER TABLE t COMPACT");
  }

  private List<String> measure(SheafEngine sheaf, Engine.Limits limits, Path folder, long tablets)
      throws Exception {
    long start = System.nanoTime();
    try (FlightConnection server = sheaf.start(folder, limits)) {
      double seconds = (System.nanoTime() - start) / 1e9;
      Footprint.awaitIdle(server.process(), Duration.ofSeconds(1));
      return List.of(
          String.format(Locale.ROOT, "%,d", tablets),
          number(seconds),
          number(Timings.warmMillis(run -> server.run("EXPLAIN " + oneDay(run)))),
          number(Timings.warmMillis(run -> server.run(oneDay(run)))),
          millisOf(TABLE_PAGE, server),
          millisOf(NODES_PAGE, server));
    }
  }

  private static String millisOf(List<String> statements, FlightConnection server)
      throws Exception {
    return number(
        Timings.warmMillis(
            _ -> {
              for (String statement : statements) {
                var _ = server.run(statement);
              }
            }));
  }

  private String oneDay(int run) {
    return "SELECT sum(n) FROM t WHERE day = '%s'"
        .formatted(LocalDate.of(2020, 1, 1).plusDays(run % days));
  }
}
