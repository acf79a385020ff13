package dev.sheaf.perf.kernel;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.warm.KernelCalls;
import dev.sheaf.exec.warm.Workbench;
import dev.sheaf.perf.run.Markdown;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/// Runs each kernel beside its plain twin under JMH.
///
/// @param millis the time for each kernel and twin, of which six tenths go to warming up
/// @param isolated whether each gets a JVM of its own. If not, they share the JIT's profiles, as
///   they do in a server
public record KernelComparison(int millis, boolean isolated) {
  private static final int WARM_UPS = 6;
  private static final int MEASUREMENTS = 4;

  /// The kernels in whose names `filter` is found.
  public static List<String> names(Pattern filter) {
    try (Workbench bench = new Workbench(Batch.MAX_ROWS)) {
      return new KernelCalls(Kernels.PLAIN, bench)
          .byName().keySet().stream().filter(filter.asPredicate()).toList();
    }
  }

  public String toMarkdown(List<String> kernels, Consumer<String> progress) throws RunnerException {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Kernel/bytes",
            "Plain (ns a row)",
            "SIMD (ns a row)",
            "Speed-up",
            "Plain (bytes a batch)",
            "SIMD (bytes a batch)"));
    for (String kernel : kernels) {
      progress.accept("%d of %d: %s".formatted(rows.size(), kernels.size(), kernel));
      RunResult plain = run(kernel, false);
      RunResult simd = run(kernel, true);
      rows.add(
          List.of(
              kernel,
              String.format(Locale.ROOT, "%.3f", nanosPerRow(plain)),
              String.format(Locale.ROOT, "%.3f", nanosPerRow(simd)),
              Markdown.number(nanosPerRow(plain) / nanosPerRow(simd)),
              allocation(plain),
              allocation(simd)));
    }
    return "A batch is %d rows. The bytes are those allocated on the heap.\n\n%s"
        .formatted(Batch.MAX_ROWS, Markdown.table(rows));
  }

  private RunResult run(String kernel, boolean simd) throws RunnerException {
    TimeValue iteration = TimeValue.microseconds(1000L * millis / (WARM_UPS + MEASUREMENTS));
    Options options =
        new OptionsBuilder()
            .include(KernelBenchmark.class.getName())
            .param("kernel", kernel)
            .param("simd", Boolean.toString(simd))
            .forks(isolated ? 1 : 0)
            .warmupIterations(WARM_UPS)
            .warmupTime(iteration)
            .measurementIterations(MEASUREMENTS)
            .measurementTime(iteration)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return new Runner(options).runSingle();
  }

  private static double nanosPerRow(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50) / Batch.MAX_ROWS;
  }

  /// The least of the iterations, since JMH's own few objects are counted too.
  private static String allocation(RunResult result) {
    var bytes = requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
    return Long.toString((long) bytes.getStatistics().getMin());
  }
}
