package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.LoadBenchmark;
import dev.sheaf.perf.suite.Orders;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "load",
    description = "Time loads and bulk upserts beside DuckDB, and scans of updated rows.")
final class LoadCommand implements Callable<Integer> {
  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "The rows of the table. Each upsert replaces a tenth.")
  private long rows = 50_000_000;

  @Option(
      names = "--no-peers",
      description = "Leave DuckDB out, and with it the check of the answers.")
  private boolean noPeers;

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    return engine.print(
        (sheaf, limits, folder) ->
            new LoadBenchmark(new Orders(rows), limits, folder).run(sheaf, !noPeers));
  }
}
