package dev.sheaf.perf.run;

import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Suite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// How Sheaf's times follow its threads and its rows. Two cores that share caches and memory are
/// not twice as fast as one, so the gain from a second thread stands beside that from running a
/// second query at the same time, where nothing is shared or serial.
///
/// @param tenth the same suite, on a tenth of the rows
public record GrowthBenchmark(Suite suite, Suite tenth) {

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Query",
            "Time (ms)",
            "Gain from a second thread",
            "Gain from a second query",
            "Over a tenth of the rows"));
    try (FlightConnection server = sheaf.start(folder, limits);
        FlightConnection alone = server.another();
        FlightConnection beside = server.another();
        FlightConnection small = server.another();
        ExecutorService second = Executors.newSingleThreadExecutor()) {
      alone.update("SET max_threads = 1");
      beside.update("SET max_threads = 1");
      small.update("CREATE DATABASE tenth; USE tenth");
      server.load(suite);
      small.load(tenth);
      Footprint.awaitIdle(server.process(), Duration.ofSeconds(1));
      // Whatever was timed first would otherwise pay for reading pages and compiling, in the client
      // too.
      Timings.warmClient(server);
      for (var query : suite.queries()) {
        var _ = Timings.warmMillis(run -> server.run(query.sql(run)));
      }
      for (int i = 0; i < suite.queries().size(); i++) {
        var query = suite.queries().get(i);
        var smaller = tenth.queries().get(i);
        double[] millis =
            Timings.warmMillisInTurn(
                List.of(
                    run -> server.run(query.sql(run)),
                    run -> alone.run(query.sql(run)),
                    run -> {
                      Future<?> other = second.submit(() -> beside.run(query.sql(run)));
                      var _ = alone.run(query.sql(run));
                      other.get();
                    },
                    run -> small.run(smaller.sql(run))));
        table.add(
            List.of(
                query.name(),
                number(millis[0]),
                number(millis[1] / millis[0]),
                number(2 * millis[1] / millis[2]),
                number(millis[0] / millis[3])));
      }
    }
    return Markdown.table(table);
  }
}
