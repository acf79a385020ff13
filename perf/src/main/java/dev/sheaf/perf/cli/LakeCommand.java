package dev.sheaf.perf.cli;

import dev.sheaf.perf.run.LakeBenchmark;
import dev.sheaf.perf.suite.TpchSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "lake", description = "Time TPC-H on Iceberg tables, beside DuckDB on their files.")
final class LakeCommand implements Callable<Integer> {
  @Option(names = "--scale", paramLabel = "N", description = "The scale factor.")
  private double scale = 1;

  @Mixin private EngineOptions engine = new EngineOptions();

  @Override
  public Integer call() throws Exception {
    return engine.print(new LakeBenchmark(TpchSuite.of(scale))::run);
  }
}
