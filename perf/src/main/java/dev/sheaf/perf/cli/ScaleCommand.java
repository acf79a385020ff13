package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.ClusterCostsBenchmark;
import dev.sheaf.perf.run.GrowthBenchmark;
import dev.sheaf.perf.run.LargeTableBenchmark;
import dev.sheaf.perf.run.ProfilesBenchmark;
import dev.sheaf.perf.run.SharingBenchmark;
import dev.sheaf.perf.run.TabletsBenchmark;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.TpchSuite;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "scale", description = "Time Sheaf alone, as its data and its threads grow.")
final class ScaleCommand {
  @Command(name = "billion", description = "Three queries on very many events, warm and from disk.")
  int billion(
      @Option(
              names = "--rows",
              paramLabel = "N",
              defaultValue = "1000000000",
              description = "The events.")
          long rows,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new LargeTableBenchmark(rows)::run);
  }

  @Command(name = "tablets", description = "Start-up and planning, with no tablets and with many.")
  int tablets(
      @Option(
              names = "--days",
              paramLabel = "N",
              defaultValue = "1000",
              description = "The partitions.")
          int days,
      @Option(
              names = "--buckets",
              paramLabel = "N",
              defaultValue = "100",
              description = "The tablets of each.")
          int buckets,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new TabletsBenchmark(days, buckets)::run);
  }

  @Command(
      name = "events",
      description = "The events suite on one thread, and on a tenth of the rows.")
  int events(
      @Option(
              names = "--rows",
              paramLabel = "N",
              defaultValue = "100000000",
              description = "The events.")
          long rows,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new GrowthBenchmark(EventsSuite.of(rows), EventsSuite.of(rows / 10))::run);
  }

  @Command(name = "profiles", description = "The events suite with and without enable_profile.")
  int profiles(
      @Option(
              names = "--rows",
              paramLabel = "N",
              defaultValue = "100000000",
              description = "The events.")
          long rows,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new ProfilesBenchmark(EventsSuite.of(rows), Duration.ofSeconds(3))::run);
  }

  @Command(name = "tpch", description = "TPC-H on one thread, and on a tenth of the rows.")
  int tpch(
      @Option(
              names = "--scale",
              paramLabel = "N",
              defaultValue = "10",
              description = "The scale factor.")
          double scale,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new GrowthBenchmark(TpchSuite.of(scale), TpchSuite.of(scale / 10))::run);
  }

  @Command(name = "nodes", description = "The CPU time that a cluster's nodes and tablets cost.")
  int nodes(
      @Option(
              names = "--sizes",
              paramLabel = "N",
              split = ",",
              defaultValue = "3,6",
              description = "The nodes of each cluster.")
          List<Integer> sizes,
      @Option(
              names = "--days",
              paramLabel = "N",
              defaultValue = "200",
              description = "The partitions, of 100 tablets each.")
          int days,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new ClusterCostsBenchmark(sizes, 1000, days)::run);
  }

  @Command(
      name = "groups",
      description = "Small queries beside a workload group that takes every core.")
  int groups(
      @Option(
              names = "--rows",
              paramLabel = "N",
              defaultValue = "30000000",
              description = "The rows of the table.")
          long rows,
      @Option(
              names = "--connections",
              paramLabel = "N",
              defaultValue = "16",
              description = "Those of the heavy group.")
          int connections,
      @Mixin EngineOptions engine)
      throws Exception {
    return engine.print(new SharingBenchmark(rows, connections, Duration.ofSeconds(5))::run);
  }
}
