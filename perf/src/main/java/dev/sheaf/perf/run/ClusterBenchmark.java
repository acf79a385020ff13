package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafCluster;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// What it costs to be a cluster: nodes with one core each, beside one node with all those cores.
/// They take turns, and their answers must agree.
public record ClusterBenchmark(Suite suite) {
  private static final Duration QUIET = Duration.ofMillis(400);

  /// What an earlier run has loaded into `data` is used again.
  public String run(SheafEngine sheaf, Engine.Limits limits, Path data) throws Exception {
    Path folder = data.resolve("cluster-" + suite.folderName());
    Path marker = folder.resolve("loaded");
    boolean isLoaded = Files.exists(marker);
    if (!isLoaded && Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Query", "One node (ms)", limits.threads() + " nodes (ms)", "Ratio"));
    List<double[]> times = new ArrayList<>();
    try (FlightConnection one = sheaf.start(folder.resolve("one"), limits);
        SheafCluster cluster =
            SheafCluster.start(
                sheaf,
                limits.threads(),
                new Engine.Limits(1, limits.memoryMebibytes()),
                true,
                folder)) {
      List<ProcessHandle> servers =
          Lists.asList(one.process(), cluster.processes().toArray(ProcessHandle[]::new));
      for (FlightConnection server : List.of(one, cluster.first())) {
        if (!isLoaded) {
          server.load(suite);
        }
        Timings.warmClient(server);
      }
      Files.writeString(marker, "");
      servers.forEach(server -> Footprint.awaitIdle(server, QUIET));
      for (Query query : suite.queries()) {
        var _ =
            Timings.warmMillis(
                run -> {
                  Optional<String> fault =
                      cluster.first().run(query.sql(run)).differenceFrom(one.run(query.sql(run)));
                  checkState(fault.isEmpty(), "%s: %s", query.name(), fault);
                });
      }
      for (Query query : suite.queries()) {
        servers.forEach(server -> Footprint.awaitIdle(server, QUIET));
        double[] millis =
            Timings.warmMillisInTurn(
                List.of(
                    run -> one.run(query.sql(run)), run -> cluster.first().run(query.sql(run))));
        times.add(millis);
        table.add(row(query.name(), millis[0], millis[1]));
      }
    }
    table.add(row("**Geometric mean**", geometricMean(times, 0), geometricMean(times, 1)));
    table.add(
        row(
            "**Total**",
            times.stream().mapToDouble(each -> each[0]).sum(),
            times.stream().mapToDouble(each -> each[1]).sum()));
    return "%s, %s\n\n%s".formatted(suite.name(), suite.size(), Markdown.table(table));
  }

  private static List<String> row(String name, double one, double many) {
    return List.of(name, number(one), number(many), number(many / one));
  }

  private static double geometricMean(List<double[]> times, int column) {
    return Math.exp(
        times.stream().mapToDouble(each -> Math.log(each[column])).average().orElseThrow());
  }
}
