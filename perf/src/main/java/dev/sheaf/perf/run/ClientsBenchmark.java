package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.perf.client.StockClient;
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
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Tables of orders, read and written through each client. Every count of rows is checked.
///
/// @param warmUps the most runs that precede the timed ones
public record ClientsBenchmark(List<Long> sizes, List<String> clients, int warmUps) {
  private static final int RUNS = 5;

  private static final int FEWEST_WARM_UPS = 2;

  /// Further warm-ups end after this long.
  private static final double PATIENCE_SECONDS = 3;

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of("Client", "Rows", "Read (ms)", "No work (ms)", "Share of its rate", "Write (ms)"));
    try (FlightConnection server = sheaf.start(folder, limits);
        FlightConnection idle = NoWorkServer.start(limits)) {
      for (long rows : sizes) {
        server.load(new Orders(rows).table("orders_" + rows, ""));
      }
      for (String name : clients) {
        try (StockClient client = StockClient.open(name, server.url(), server.password());
            StockClient beside =
                name.startsWith("spark")
                    ? null
                    : StockClient.open(name, idle.url(), idle.password())) {
          for (long rows : sizes) {
            Footprint.awaitIdle(server.process(), Duration.ofSeconds(1));
            table.add(measure(name, rows, client, beside, server));
            System.err.println(table.getLast());
          }
        }
      }
    }
    return Markdown.table(table);
  }

  private List<String> measure(
      String name,
      long rows,
      StockClient client,
      @Nullable StockClient beside,
      FlightConnection server)
      throws Exception {
    String source = "orders_" + rows;
    double ceiling = beside == null ? 0 : millis(() -> checkState(beside.read(source) == rows));
    double read = millis(() -> checkState(client.read(source) == rows));
    client.hold(source, rows);
    server.update("CREATE TABLE copy LIKE " + source);
    AtomicLong sent = new AtomicLong();
    double write =
        millis(
            () -> {
              client.write("copy");
              sent.addAndGet(rows);
            });
    checkState(
        server.run("SELECT count(*) FROM copy").rows().equals(List.of(List.of(sent.get()))),
        "%s lost rows",
        name);
    server.update("DROP TABLE copy FORCE");
    return List.of(
        name,
        String.format(Locale.ROOT, "%,d", rows),
        number(read),
        beside == null ? "" : number(ceiling),
        beside == null ? "" : number(ceiling / read),
        number(write));
  }

  /// The median. A call that takes several times the patience is made only once.
  private double millis(Timings.Call call) throws Exception {
    double spent = 0;
    for (int run = 0; run < warmUps && (run < FEWEST_WARM_UPS || spent < PATIENCE_SECONDS); run++) {
      double seconds = Timings.seconds(call);
      if (seconds > RUNS * PATIENCE_SECONDS) {
        return 1000 * seconds;
      }
      spent += seconds;
    }
    Timings timings = new Timings();
    for (int run = 0; run < (warmUps == 0 ? 1 : RUNS); run++) {
      timings.time(call);
    }
    return timings.medianMillis();
  }
}
