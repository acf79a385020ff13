package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.ClusterBenchmark;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.TpchSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cluster",
    description = "Time nodes that have one core each, beside one node that has them all.")
final class ClusterCommand implements Callable<Integer> {
  @Option(names = "--rows", paramLabel = "N", description = "The events, or 0 for none.")
  private long rows = EventsCommand.ROWS;

  @Option(names = "--scale", paramLabel = "N", description = "TPC-H's scale factor, or 0 for none.")
  private double scale = 10;

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    if (rows > 0) {
      var _ = engine.print(new ClusterBenchmark(EventsSuite.of(rows))::run);
    }
    return scale > 0 ? engine.print(new ClusterBenchmark(TpchSuite.of(scale))::run) : ExitCode.OK;
  }
}
