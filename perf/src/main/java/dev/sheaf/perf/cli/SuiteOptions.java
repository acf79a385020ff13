package dev.sheaf.perf.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.run.Comparison;
import dev.sheaf.perf.run.Machine;
import dev.sheaf.perf.run.Report;
import dev.sheaf.perf.suite.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The options that every suite of queries takes, and the run that they describe.
final class SuiteOptions {
  static final String VARIED =
      "Use sparse keys, NULLs, longer strings and rows in no order, and ask twenty more queries.";

  static final String DATA = "Keep the loaded data here, and use again what is already there.";

  @Mixin private EngineOptions engine = new EngineOptions();

  @Mixin private PeerOptions peers = new PeerOptions();

  @Option(names = "--data", paramLabel = "DIR", description = DATA)
  private @Nullable Path data;

  @Option(
      names = "--queries",
      paramLabel = "REGEX",
      description = "Run only the queries in whose names this is found.")
  private Pattern queries = Pattern.compile(".*");

  @Option(
      names = "--client-warm-ups",
      paramLabel = "N",
      description = "The trivial statements that warm each client, on an engine that is not timed.")
  private int clientWarmUps = 15_000;

  @Option(names = "--warm-ups", paramLabel = "N", description = "The runs that are not timed.")
  private int warmUps = 2;

  @Option(names = "--runs", paramLabel = "N", description = "The runs whose median is reported.")
  private int runs = 5;

  @Option(
      names = "--no-first",
      description = "Leave out the first runs, which restart the engines for each query.")
  private boolean noFirst;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the ratios here, as SVG.")
  private @Nullable Path chart;

  private Set<Peer> able = EnumSet.allOf(Peer.class);
  private double longMillis = Double.POSITIVE_INFINITY;

  /// For a suite with so many queries that a restart for each, or seven runs of each of the long
  /// ones, would take hours.
  SuiteOptions forManyQueries() {
    noFirst = true;
    longMillis = 400;
    return this;
  }

  /// For a suite that is written for one peer.
  SuiteOptions onlyBeside(Peer peer) {
    able = EnumSet.of(peer);
    return this;
  }

  /// The exit code is 1 if any answer was wrong.
  int run(Supplier<Suite> source) throws Exception {
    Suite suite;
    Engine.Limits limits;
    List<Engine> engines = new ArrayList<>(List.of(engine.sheaf()));
    try {
      checkArgument(runs > 0 && warmUps >= 0, "There must be a run");
      suite = source.get().filtered(queries);
      limits = engine.limits();
      engines.addAll(peers.among(able));
      checkArgument(engines.size() > 1, "This suite runs only beside %s", able);
      checkArgument(
          chart == null || Files.isDirectory(chart.toAbsolutePath().resolveSibling("")),
          "There is no folder for %s",
          chart);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      return ExitCode.USAGE;
    }
    Comparison.Schedule schedule =
        new Comparison.Schedule(clientWarmUps, !noFirst, warmUps, runs, longMillis);
    Path folder = data == null ? Files.createTempDirectory("sheaf-perf") : data;
    try {
      Comparison comparison = new Comparison(suite, engines, limits, folder, System.err::println);
      Report report = new Report(suite, limits, schedule, comparison.run(schedule));
      System.out.print(report.toMarkdown(Machine.describe()));
      if (chart != null && !report.hasFaults()) {
        Files.writeString(chart, report.toChart());
      }
      return report.hasFaults() ? ExitCode.SOFTWARE : ExitCode.OK;
    } finally {
      if (data == null) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }
}
