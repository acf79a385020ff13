package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.ServeBenchmark;
import dev.sheaf.perf.suite.Orders;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Time single-row writes and key lookups, beside a server that does no work.")
final class ServeCommand implements Callable<Integer> {
  @Option(names = "--rows", paramLabel = "N", description = "The rows that each table starts with.")
  private long rows = 10_000_000;

  @Option(names = "--inserts", paramLabel = "N", description = "The single-row inserts.")
  private int inserts = 1_000_000;

  @Option(
      names = "--calls",
      paramLabel = "N",
      description = "The statements of every other kind, and of each warm-up.")
  private int calls = 100_000;

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "The connections that send them.")
  private int connections = 32;

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    return engine.print(new ServeBenchmark(new Orders(rows), inserts, calls, connections)::run);
  }
}
