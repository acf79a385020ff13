package dev.sheaf.perf.cli;

import dev.sheaf.perf.suite.EventsSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "events", description = "Time queries on a web shop's events, beside the peers.")
final class EventsCommand implements Callable<Integer> {
  static final long ROWS = 100_000_000;

  @Option(names = "--rows", paramLabel = "N", description = "The number of events.")
  private long rows = ROWS;

  @Option(names = "--varied", description = SuiteOptions.VARIED)
  private boolean varied;

  @Mixin private SuiteOptions options = new SuiteOptions();

  @Override
  public Integer call() throws Exception {
    return options.run(() -> varied ? EventsSuite.varied(rows) : EventsSuite.of(rows));
  }
}
