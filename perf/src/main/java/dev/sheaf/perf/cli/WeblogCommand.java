package dev.sheaf.perf.cli;

import dev.sheaf.perf.suite.WeblogSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "weblog",
    description = "Time queries on a wide log of page views, beside the peers.")
final class WeblogCommand implements Callable<Integer> {
  static final long ROWS = 20_000_000;

  @Option(names = "--rows", paramLabel = "N", description = "The number of page views.")
  private long rows = ROWS;

  @Option(names = "--varied", description = SuiteOptions.VARIED)
  private boolean varied;

  @Mixin private SuiteOptions options = new SuiteOptions();

  @Override
  public Integer call() throws Exception {
    return options.run(() -> varied ? WeblogSuite.varied(rows) : WeblogSuite.of(rows));
  }
}
