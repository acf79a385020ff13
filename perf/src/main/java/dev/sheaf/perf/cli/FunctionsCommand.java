package dev.sheaf.perf.cli;

import dev.sheaf.perf.suite.FunctionsSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "functions", description = "Time every function and operator, beside DuckDB.")
final class FunctionsCommand implements Callable<Integer> {
  @Option(names = "--rows", paramLabel = "N", description = "The number of rows.")
  private long rows = 10_000_000;

  @Mixin private SuiteOptions options = new SuiteOptions();

  @Override
  public Integer call() throws Exception {
    return options.forManyQueries().onlyBeside(Peer.DUCKDB).run(() -> FunctionsSuite.of(rows));
  }
}
