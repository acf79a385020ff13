package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.ClientsBenchmark;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "clients",
    description = "Time reads and writes through each client, beside a server that does no work.")
final class ClientsCommand implements Callable<Integer> {
  private static final int WARM_UPS = 5000;

  @Option(
      names = "--rows",
      paramLabel = "N",
      split = ",",
      description = "The sizes (default: ${DEFAULT-VALUE}).",
      defaultValue = "1,1000,20000000")
  private List<Long> sizes = List.of();

  @Option(
      names = "--clients",
      paramLabel = "NAME",
      split = ",",
      description = "The clients (default: ${DEFAULT-VALUE}).",
      defaultValue = "jdbc,java-adbc,pyarrow,adbc,pandas,polars,spark,spark-jdbc")
  private List<String> clients = List.of();

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    return engine.print(new ClientsBenchmark(sizes, clients, WARM_UPS)::run);
  }
}
