package dev.sheaf.perf.cli;

import dev.sheaf.perf.suite.WeblogSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "weblog", description = "Time queries on a wide log of page views, beside DuckDB.")
final class WeblogCommand implements Callable<Integer> {
  @Option(names = "--rows", paramLabel = "N", description = "The number of page views.")
  private long rows = ROWS;

  static final long ROWS = 20_000_000;

  @Mixin private SuiteOptions options = new SuiteOptions();

  @Override
  public Integer call() throws Exception {
    return options.run(() -> WeblogSuite.of(rows));
  }
}
