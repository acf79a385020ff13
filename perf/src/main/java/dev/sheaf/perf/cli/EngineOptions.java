package dev.sheaf.perf.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.run.Machine;
import dev.sheaf.server.cli.MemorySize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// What every benchmark gives its engines.
final class EngineOptions {
  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = MemorySize.class,
      defaultValue = "4g",
      description = "Each engine's memory.")
  private long memory;

  @Option(names = "--threads", paramLabel = "N", description = "Each engine's threads.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--server-jvm",
      paramLabel = "FLAG",
      description = "A flag for the server's JVM, such as --server-jvm=-XX:StartFlightRecording.")
  private @Nullable List<String> serverJvm;

  /// A benchmark that makes its own data, and returns its report.
  interface Benchmark {
    String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception;
  }

  Engine.Limits limits() {
    checkArgument(threads > 0, "There must be a thread");
    return new Engine.Limits(threads, memory >> 20);
  }

  SheafEngine sheaf() {
    Path launcher = Path.of(System.getProperty("sheaf.root"), "bin", "sheaf");
    return new SheafEngine(
        List.of(launcher.toString()), Objects.requireNonNullElse(serverJvm, List.of()));
  }

  int print(Benchmark benchmark) throws Exception {
    Path folder = Files.createTempDirectory("sheaf-perf");
    try {
      System.out.print(benchmark.run(sheaf(), limits(), folder) + "\n" + Machine.describe() + "\n");
      return picocli.CommandLine.ExitCode.OK;
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
