package dev.sheaf.perf.run;

import static dev.sheaf.perf.run.Markdown.number;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/// Small queries of one workload group, alone and while another group keeps every core busy.
///
/// @param heavyConnections how many statements the other group has running
/// @param period how long each of the two states is measured, in each round
public record SharingBenchmark(long rows, int heavyConnections, Duration period) {
  private static final int ROUNDS = 3;
  private static final String PASSWORD = "only for this benchmark";
  private static final String HEAVY =
      "SELECT count(*) FROM (SELECT user_id, day, sum(amount) FROM sales GROUP BY 1, 2) AS totals";

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    Map<String, String> small =
        ImmutableMap.of(
            "One row",
            "SELECT * FROM sales WHERE id = " + rows / 3,
            "A hundredth of the rows, grouped",
            "SELECT user_id %% 10, sum(amount) FROM sales WHERE id < %d GROUP BY 1"
                .formatted(rows / 100),
            "All rows, summed",
            "SELECT sum(amount) FROM sales WHERE day <> 3");
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Query",
            "Quiet (ms)",
            "Beside the heavy group (ms)",
            "Ratio",
            "Ratio at the 95th percentile"));
    try (FlightConnection server = sheaf.start(folder, limits)) {
      server.update(
          """
          CREATE TABLE sales ORDER BY (id) AS SELECT g AS id, g * 7919 %% 1000003 AS user_id, g %% 30 AS day, g * 31 %% 1000 AS amount
            FROM generate_series(1, %d) AS s (g);
          CREATE WORKLOAD GROUP heavy PROPERTIES ('memory_limit' = '50%%');
          CREATE USER batch IDENTIFIED BY '%s'; GRANT SELECT ON sales TO batch;
          SET PROPERTY FOR batch 'default_workload_group' = 'heavy'
          """
              .formatted(rows, PASSWORD));
      Footprint.awaitQuiet(List.of(server.process()), Duration.ofSeconds(1));
      Map<String, Timings> quiet = Maps.toMap(small.values(), _ -> new Timings());
      Map<String, Timings> busy = Maps.toMap(small.values(), _ -> new Timings());
      measure(server, Maps.toMap(small.values(), _ -> new Timings()));
      for (int round = 0; round < ROUNDS; round++) {
        measure(server, quiet);
        besideHeavyGroup(server, () -> measure(server, busy));
      }
      small.forEach(
          (name, query) ->
              table.add(
                  row(name, requireNonNull(quiet.get(query)), requireNonNull(busy.get(query)))));
    }
    return Markdown.table(table);
  }

  private void measure(FlightConnection server, Map<String, Timings> queries) throws Exception {
    for (Stopwatch clock = Stopwatch.createStarted(); clock.elapsed().compareTo(period) < 0; ) {
      for (Map.Entry<String, Timings> query : queries.entrySet()) {
        query.getValue().time(() -> server.run(query.getKey()));
        // As a person or a dashboard would. Without a pause, this group would be a heavy one too.
        Thread.sleep(20);
      }
    }
  }

  private void besideHeavyGroup(FlightConnection server, Timings.Call work) throws Exception {
    AtomicBoolean isOver = new AtomicBoolean();
    CountDownLatch connected = new CountDownLatch(heavyConnections);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Future<?>> clients = new ArrayList<>();
      while (clients.size() < heavyConnections) {
        FlightConnection batch = server.as("batch", PASSWORD);
        clients.add(
            threads.submit(
                () -> {
                  try (batch) {
                    connected.countDown();
                    while (!isOver.get()) {
                      var _ = batch.run(HEAVY);
                    }
                  }
                  return null;
                }));
      }
      try {
        connected.await();
        work.run();
      } finally {
        isOver.set(true);
      }
      for (Future<?> client : clients) {
        client.get();
      }
    }
  }

  private static List<String> row(String name, Timings quiet, Timings busy) {
    return List.of(
        name,
        number(quiet.medianMillis()),
        number(busy.medianMillis()),
        number(busy.medianMillis() / quiet.medianMillis()),
        number(busy.percentileMillis(95) / quiet.percentileMillis(95)));
  }
}
