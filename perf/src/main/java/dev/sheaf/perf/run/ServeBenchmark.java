package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.NoWorkServer;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Orders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/// Small statements from many connections, each of which sends its next when it has the answer to
/// its last. Any error ends the run.
///
/// @param calls how many statements there are of each kind but inserts, and in each warm-up
public record ServeBenchmark(Orders orders, int inserts, int calls, int connections) {
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration DASHBOARD_PAUSE = Duration.ofMillis(100);

  private interface Call {
    void send(FlightConnection connection, long number) throws Exception;
  }

  private record Work(String name, Call call, int count) {}

  /// @param dashboard the times of a query on another connection meanwhile
  private record Rate(double perSecond, Timings calls, Timings dashboard) {}

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Statement",
            "Count",
            "A second",
            "No work",
            "Ratio",
            "Median (ms)",
            "99th (ms)",
            "Dashboard (ms)",
            "Over quiet"));
    try (FlightConnection server = sheaf.start(folder, limits);
        FlightConnection idle = NoWorkServer.start(limits)) {
      server.load(orders.table("plain", "DUPLICATE KEY (" + Orders.KEY + ")"));
      server.load(orders.table("orders", "PRIMARY KEY (" + Orders.KEY + ")"));
      Footprint.awaitIdle(server.process(), QUIET);
      for (Work work : work()) {
        // The client is compiled as it goes, which must not fall on Sheaf's time alone.
        var _ = measure(idle, work, calls);
        Rate rate = measure(server, work, work.count);
        Footprint.awaitIdle(server.process(), QUIET);
        AtomicInteger runs = new AtomicInteger(20);
        double quiet = watchDashboard(server, () -> runs.decrementAndGet() > 0).medianMillis();
        double ceiling = measure(idle, work, calls).perSecond;
        rows.add(
            List.of(
                work.name,
                String.format(Locale.ROOT, "%,d", work.count),
                number(rate.perSecond),
                number(ceiling),
                number(rate.perSecond / ceiling),
                number(rate.calls.medianMillis()),
                number(rate.calls.percentileMillis(99)),
                number(rate.dashboard.medianMillis()),
                number(rate.dashboard.medianMillis() / quiet)));
      }
      checkCount(server, "plain", orders.count() + calls + inserts);
      checkCount(server, "orders", orders.count());
    }
    return Markdown.table(rows);
  }

  private List<Work> work() {
    return List.of(
        new Work(
            "lookup by key",
            (connection, number) -> {
              Answer row =
                  connection.run("SELECT * FROM orders WHERE order_id = " + existing(number));
              checkState(row.rows().size() == 1, "A lookup found %s", row);
            },
            calls),
        new Work(
            "insert",
            (connection, number) ->
                connection.update(
                    "INSERT INTO plain VALUES " + orders.literal(orders.count() + number, 0)),
            inserts),
        new Work(
            "upsert",
            (connection, number) ->
                connection.update(
                    "INSERT INTO orders VALUES " + orders.literal(existing(number), 1)),
            calls));
  }

  private long existing(long number) {
    return Math.floorMod(Hashes.ofLong(number), orders.count());
  }

  private Rate measure(FlightConnection server, Work work, int count) throws Exception {
    List<FlightConnection> clients = Stream.generate(server::another).limit(connections).toList();
    try {
      var _ = send(server, clients, work.call, 0, calls);
      return send(server, clients, work.call, calls, count);
    } finally {
      clients.forEach(FlightConnection::close);
    }
  }

  private static Rate send(
      FlightConnection server, List<FlightConnection> clients, Call call, long first, int count)
      throws Exception {
    AtomicLong next = new AtomicLong(first);
    Timings timings = new Timings();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Callable<Boolean>> senders = new ArrayList<>();
      for (FlightConnection client : clients) {
        senders.add(
            () -> {
              for (long at = next.getAndIncrement();
                  at < first + count;
                  at = next.getAndIncrement()) {
                long number = at;
                timings.time(() -> call.send(client, number));
              }
              return true;
            });
      }
      AtomicBoolean sending = new AtomicBoolean(true);
      Future<Timings> dashboard = threads.submit(() -> watchDashboard(server, sending::get));
      long start = System.nanoTime();
      List<Future<Boolean>> ends = threads.invokeAll(senders);
      double seconds = (System.nanoTime() - start) / 1e9;
      sending.set(false);
      for (Future<Boolean> end : ends) {
        end.get();
      }
      return new Rate(count / seconds, timings, dashboard.get());
    }
  }

  private static Timings watchDashboard(FlightConnection server, BooleanSupplier goesOn)
      throws Exception {
    Timings timings = new Timings();
    int run = 0;
    do {
      String query =
          "SELECT status, count(*), sum(amount) FROM plain WHERE amount > %d GROUP BY status ORDER BY status"
              .formatted(run++ % 20);
      timings.time(() -> server.run(query));
      Thread.sleep(DASHBOARD_PAUSE);
    } while (goesOn.getAsBoolean());
    return timings;
  }

  private static void checkCount(FlightConnection server, String table, long expected)
      throws Exception {
    Object rows = server.run("SELECT count(*) FROM " + table).rows().getFirst().getFirst();
    checkState(
        Long.valueOf(expected).equals(rows), "Table %s has %s rows, not %s", table, rows, expected);
  }
}
