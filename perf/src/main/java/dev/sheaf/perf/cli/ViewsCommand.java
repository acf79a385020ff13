package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.ViewsBenchmark;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "views", description = "Time what materialized views save, and what they cost.")
final class ViewsCommand implements Callable<Integer> {
  @Option(names = "--rows", paramLabel = "N", description = "The events.")
  private long rows = EventsCommand.ROWS;

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    return engine.print(new ViewsBenchmark(rows, 100, 1000)::run);
  }
}
