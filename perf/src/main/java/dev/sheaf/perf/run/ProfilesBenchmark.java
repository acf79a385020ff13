package dev.sheaf.perf.run;

import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// What it costs to keep a profile: two connections to one server take turns, and one asks for it.
///
/// @param turn about how long each query runs in a row of turns, of which it has three
public record ProfilesBenchmark(Suite suite, Duration turn) {
  private static final int FEWEST_RUNS = 3;

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Query", "Without (ms)", "With (ms)", "Ratio"));
    try (FlightConnection plain = sheaf.start(folder, limits);
        FlightConnection profiled = plain.another()) {
      plain.update("SET big_query_profile_threshold = '60m'");
      profiled.update("SET enable_profile = true");
      plain.load(suite);
      Footprint.awaitIdle(plain.process(), Duration.ofSeconds(1));
      Timings.warmClient(plain, profiled);
      double logs = 0;
      for (Query query : suite.queries()) {
        // Each goes first in turn, since the second finds the rows in the CPU's caches.
        Timings.Variant without = run -> plain.run(query.sql(run));
        Timings.Variant with = run -> profiled.run(query.sql(run));
        int runs = Math.max(FEWEST_RUNS, (int) (turn.toMillis() / Timings.warmMillis(without) / 2));
        double[] one = Timings.warmMillisInTurn(List.of(without, with), runs, runs);
        double[] other = Timings.warmMillisInTurn(List.of(with, without), 0, runs);
        double before = (one[0] + other[1]) / 2;
        double after = (one[1] + other[0]) / 2;
        logs += Math.log(after / before);
        table.add(List.of(query.name(), number(before), number(after), ratio(after / before)));
      }
      table.add(
          List.of("**Geometric mean**", "", "", ratio(Math.exp(logs / suite.queries().size()))));
    }
    return Markdown.table(table);
  }

  private static String ratio(double ratio) {
    return String.format(Locale.ROOT, "%.3f", ratio);
  }
}
