package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;

import com.google.common.collect.ImmutableMap;
import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.server.demo.EventGenerator;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import dev.sheaf.server.statement.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// What materialized views save a dashboard, and what they cost writes, refreshes and planning.
///
/// @param unusedViews how many views that do not apply stand beside a query that is planned
/// @param repeats how often each small statement is timed, after five times as many runs that are
///   not
public record ViewsBenchmark(long rows, int unusedViews, int repeats) {
  private static final int ROUNDS = 5;

  private static final String DAILY =
      """
      SELECT date_trunc('day', event_time) AS day, region, event_type, count(*) AS n, sum(revenue) AS total
      FROM %s GROUP BY 1, 2, 3""";

  private static final String HOURLY =
      "SELECT date_trunc('hour', event_time) AS hour, count(*) AS n, sum(revenue) AS total FROM events GROUP BY 1";

  private static final Pattern DASHBOARD =
      Pattern.compile("^(day-purchases-by-region|by-type|by-hour|by-day-and-region)$");
  private static final Pattern PLANNED =
      Pattern.compile("^(event-lookup|day-purchases-by-region|by-type|by-product)$");

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    Suite suite = EventsSuite.of(rows);
    List<String> tables = new ArrayList<>();
    try (FlightConnection server = sheaf.start(folder, limits)) {
      server.load(suite);
      tables.add(dashboards(server, suite.filtered(DASHBOARD).queries()));
      tables.add(writes(server));
      tables.add(refreshes(server));
      createUnusedViews(server);
    }
    tables.add(planning(folder, suite.filtered(PLANNED).queries()));
    return suite.size() + "\n\n" + String.join("\n", tables);
  }

  private String dashboards(FlightConnection server, List<Query> queries) throws Exception {
    server.update("CREATE MATERIALIZED VIEW daily AS " + DAILY.formatted("events"));
    server.update("CREATE MATERIALIZED VIEW hourly AS " + HOURLY);
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Query",
            "Rows",
            "From the table (ms)",
            "From a view (ms)",
            "SELECT 1 (ms)",
            "Ratio to SELECT 1"));
    try (FlightConnection plain = server.another()) {
      plain.update("SET enable_materialized_view_rewrite = false");
      for (Query query : queries) {
        Answer answer = server.run(query.sql(0));
        answer
            .differenceFrom(plain.run(query.sql(0)))
            .ifPresent(
                difference -> {
                  throw new IllegalStateException(query.name() + ": " + difference);
                });
        checkState(
            server.run("EXPLAIN " + query.sql(0)).rows().toString().contains(" is used"),
            "%s reads no view",
            query.name());
        double fromTable = Timings.warmMillis(run -> plain.run(query.sql(run)));
        double[] millis =
            inTurn(run -> server.run(query.sql(run % 16)), _ -> server.run("SELECT 1"));
        table.add(
            List.of(
                query.name(),
                "" + answer.rows().size(),
                number(fromTable),
                number(millis[0]),
                number(millis[1]),
                number(millis[0] / millis[1])));
      }
    }
    server.update("DROP MATERIALIZED VIEW daily; DROP MATERIALIZED VIEW hourly");
    return Markdown.table(table);
  }

  /// Copying a table is the quickest load, and so the one in which a view weighs most.
  private String writes(FlightConnection server) throws Exception {
    server.update(EventGenerator.createTable("bare") + ";" + EventGenerator.createTable("viewed"));
    server.update("CREATE MATERIALIZED VIEW follower AS " + DAILY.formatted("viewed"));
    Map<String, Timings> loads = ImmutableMap.of("bare", new Timings(), "viewed", new Timings());
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<String, Timings> load : loads.entrySet()) {
        settle(server);
        load.getValue()
            .time(() -> server.update("INSERT INTO " + load.getKey() + " SELECT * FROM events"));
        checkState(isFresh(server), "The load left its view stale");
        server.update("TRUNCATE TABLE " + load.getKey());
      }
    }
    String insert = "INSERT INTO %s VALUES ('2026-09-01 12:00:00', %d, 1, 'view', 'north', 1, 0)";
    double[] small =
        inTurn(
            run -> server.update(insert.formatted("bare", run)),
            run -> server.update(insert.formatted("viewed", run)));
    server.update("DROP TABLE bare FORCE; DROP TABLE viewed FORCE");
    return Markdown.table(
        List.of(
            List.of("Write", "With no view (ms)", "With a synchronous one (ms)", "Ratio"),
            comparison(
                "All the events",
                loads.values().stream().mapToDouble(Timings::medianMillis).toArray()),
            comparison("One row", small)));
  }

  private static String refreshes(FlightConnection server) throws Exception {
    server.update(
        """
        CREATE MATERIALIZED VIEW products REFRESH MANUAL AS
        SELECT product_id, count(*) AS n, sum(revenue) AS total FROM events GROUP BY 1""");
    Timings whole = new Timings();
    Timings oneDay = new Timings();
    for (int round = 0; round < ROUNDS; round++) {
      settle(server);
      whole.time(() -> server.update("REFRESH MATERIALIZED VIEW products FORCE"));
      server.update(
          "INSERT INTO events VALUES ('%s 12:00:00', 0, 1, 'view', 'north', 1, 0)"
              .formatted(EventGenerator.FIRST_DAY.plusDays(round)));
      settle(server);
      oneDay.time(() -> server.update("REFRESH MATERIALIZED VIEW products"));
    }
    server.update("DROP MATERIALIZED VIEW products");
    return Markdown.table(
        List.of(
            List.of(
                "Refresh",
                "A day's share of the whole (ms)",
                "After one day changed (ms)",
                "Ratio"),
            comparison(
                "Totals by product",
                new double[] {whole.medianMillis() / EventGenerator.DAYS, oneDay.medianMillis()})));
  }

  /// Half lack a column that the queries read. The others have those, but not all the rows.
  private void createUnusedViews(FlightConnection server) {
    for (int view = 0; view < unusedViews; view++) {
      String query =
          view % 2 == 0
              ? "SELECT region, max(user_id) AS last FROM events WHERE product_id = %d GROUP BY 1"
              : DAILY.formatted("events WHERE product_id = %d");
      server.update(
          "CREATE MATERIALIZED VIEW unused%d REFRESH MANUAL AS %s"
              .formatted(view, query.formatted(view)));
    }
  }

  /// In this process, since a call over the network takes longer than planning does.
  private String planning(Path folder, List<Query> queries) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Parsing and planning",
            "With the rewrite off (µs)",
            "With " + unusedViews + " views that do not apply (µs)",
            "Ratio"));
    try (Node node = Node.start(NodeConfig.of(folder))) {
      Session helped = node.openSession();
      Session plain = node.openSession();
      plain.set("enable_materialized_view_rewrite", "false");
      for (int pass = 0; pass < ROUNDS; pass++) {
        table.subList(1, table.size()).clear();
        for (Query query : queries) {
          List<String> texts = IntStream.range(0, 16).mapToObj(query::sql).toList();
          double[] millis =
              inTurn(
                  run -> plain.prepare(texts.get(run % 16)),
                  run -> helped.prepare(texts.get(run % 16)));
          table.add(comparison(query.name(), new double[] {1000 * millis[0], 1000 * millis[1]}));
        }
      }
    }
    return Markdown.table(table);
  }

  /// The median milliseconds of each.
  private double[] inTurn(Timings.Variant... variants) throws Exception {
    return Timings.warmMillisInTurn(List.of(variants), ROUNDS * repeats, repeats);
  }

  private static boolean isFresh(FlightConnection server) throws Exception {
    return server.run("SHOW MATERIALIZED VIEWS WHERE state <> 'FRESH'").rows().isEmpty();
  }

  private static void settle(FlightConnection server) throws Exception {
    Footprint.awaitQuiet(List.of(server.process()), Duration.ofMillis(200));
  }

  private static List<String> comparison(String name, double[] times) {
    return List.of(name, number(times[0]), number(times[1]), number(times[1] / times[0]));
  }
}
