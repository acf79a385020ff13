package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.ClusterBenchmark;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.TpchSuite;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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

  @Option(names = "--data", paramLabel = "DIR", description = SuiteOptions.DATA)
  private @Nullable Path data;

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    if (rows > 0) {
      var _ = print(EventsSuite.of(rows));
    }
    return scale > 0 ? print(TpchSuite.of(scale)) : ExitCode.OK;
  }

  private int print(Suite suite) throws Exception {
    return engine.print(
        (sheaf, limits, folder) ->
            new ClusterBenchmark(suite)
                .run(sheaf, limits, Objects.requireNonNullElse(data, folder)));
  }
}
