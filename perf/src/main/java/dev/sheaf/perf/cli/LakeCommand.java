package dev.sheaf.perf.cli;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Command;

@Command(name = "lake", description = "Time TPC-H on Iceberg tables, beside DuckDB on their files.")
final class LakeCommand implements Callable<Integer> { @Option(names = "--scale", paramLabel = "N", description = "The scale factor.") private double scale = 1;



@Mixin private EngineOptions engine = new EngineOptions();

@Override public Integer call() throws Exception { return engine.print(new LakeBenchmark(TpchSuite.of(scale))::run); } }
