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

/// How Sheaf's times follow its threads and its rows.
///
/// @param tenth the same suite, on a tenth of the rows
public record GrowthBenchmark(Suite suite, Suite tenth) {
  private static final int CLIENT_WARM_UPS = 3000;

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Query", "Time (ms)", "One thread, over that", "Over a tenth of the rows"));
    try (FlightConnection server = sheaf.start(folder, limits);
        FlightConnection alone = server.another();
        FlightConnection small = server.another()) {
      alone.update("SET max_threads = 1");
      small.update("CREATE DATABASE tenth; USE tenth");
      load(server, suite);
      load(small, tenth);
      Footprint.awaitIdle(server.process(), Duration.ofSeconds(1));
      // Whatever was timed first would otherwise pay for reading pages and compiling, in the client
      // too.
      for (int run = 0; run < CLIENT_WARM_UPS; run++) {
        var _ = server.run("SELECT " + run);
      }
      for (var query : suite.queries()) {
        var _ = Timings.warmMillis(run -> server.run(query.sql(run)));
      }
      for (int i = 0; i < suite.queries().size(); i++) {
        var query = suite.queries().get(i);
        var smaller = tenth.queries().get(i);
        double millis = Timings.warmMillis(run -> server.run(query.sql(run)));
        table.add(
            List.of(
                query.name(),
                number(millis),
                number(Timings.warmMillis(run -> alone.run(query.sql(run))) / millis),
                number(millis / Timings.warmMillis(run -> small.run(smaller.sql(run))))));
      }
    }
    return Markdown.table(table);
  }

  private static void load(FlightConnection server, Suite suite) throws Exception {
    for (var table : suite.tables()) {
      server.load(table);
    }
    suite.setUp().forEach(statement -> server.update(statement.sql(0)));
  }
}
