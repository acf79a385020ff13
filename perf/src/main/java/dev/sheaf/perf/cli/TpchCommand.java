package dev.sheaf.perf.cli;

import dev.sheaf.perf.suite.TpchSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tpch", description = "Time the 22 queries of TPC-H, beside the peers.")
final class TpchCommand implements Callable<Integer> {
  @Option(names = "--scale", paramLabel = "N", description = "The scale factor.")
  private double scale = 1;

  @Option(names = "--varied", description = SuiteOptions.VARIED)
  private boolean varied;

  @Mixin private SuiteOptions options = new SuiteOptions();

  @Override
  public Integer call() throws Exception {
    return options.run(() -> varied ? TpchSuite.varied(scale) : TpchSuite.of(scale));
  }
}
