package dev.sheaf.perf.cli;

import dev.sheaf.perf.kernel.KernelComparison;
import dev.sheaf.perf.run.Machine;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "kernels", description = "Time each Vector API kernel beside its plain twin.")
final class KernelsCommand implements Callable<Integer> {
  @Option(
      names = "--kernels",
      paramLabel = "REGEX",
      description = "Run only the kernels in whose names this is found.")
  private Pattern filter = Pattern.compile(".*");

  @Option(
      names = "--millis",
      paramLabel = "N",
      description = "The time for each kernel and twin, with its warm-up.")
  private int millis = 600;

  @Option(names = "--isolated", description = "Give each a JVM of its own.")
  private boolean isolated;

  @Override
  public Integer call() throws Exception {
    List<String> kernels = KernelComparison.names(filter);
    if (kernels.isEmpty() || millis <= 0) {
      System.err.println(
          kernels.isEmpty() ? "No kernel matches " + filter : "--millis must be positive");
      return ExitCode.USAGE;
    }
    String table = new KernelComparison(millis, isolated).toMarkdown(kernels, System.err::println);
    System.out.print("## Kernels\n\n" + Machine.describe() + ".\n" + table);
    return ExitCode.OK;
  }
}
