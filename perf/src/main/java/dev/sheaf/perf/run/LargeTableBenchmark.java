package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/// Three queries on more events than the peers would take: from the disk, from memory, and beside
/// the time that it takes just to read their pages from memory.
public record LargeTableBenchmark(long rows) {
  private static final Pattern QUERIES = Pattern.compile("purchases-by-region|user-all-days");
  private static final Pattern BYTES_READ = Pattern.compile("bytes read: (\\d+)");
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final int SWEPT_BYTES = 256 << 20;

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    Suite suite = EventsSuite.of(rows).filtered(QUERIES);
    double loadSeconds;
    try (FlightConnection server = sheaf.start(folder, limits)) {
      loadSeconds = Timings.seconds(() -> server.load(suite.tables().getFirst()));
    }
    double bytesPerMilli = memoryBytesPerMilli(limits.threads());
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Query",
            "Pages (MiB)",
            "From disk (ms)",
            "Warm (ms)",
            "Reading them from memory (ms)"));
    try (FlightConnection server = sheaf.start(folder, limits)) {
      Footprint.awaitIdle(server.process(), QUIET);
      for (Query query : suite.queries()) {
        Footprint.dropFromSystemCache(folder);
        double cold = 1000 * Timings.seconds(() -> server.run(query.sql(0)));
        // Another day or user would have other pages, which are still on the disk.
        double warm = Timings.warmMillis(_ -> server.run(query.sql(0)));
        Matcher read =
            BYTES_READ.matcher(server.run("EXPLAIN ANALYZE " + query.sql(0)).rows().toString());
        checkState(read.find(), "%s has no scan", query.name());
        double bytes = Double.parseDouble(read.group(1));
        table.add(
            List.of(
                query.name(),
                number(bytes / (1 << 20)),
                number(cold),
                number(warm),
                number(bytes / bytesPerMilli)));
      }
    }
    return "%s took %s s to load, and take %s MiB on disk.%n%n%s"
        .formatted(
            suite.size(),
            number(loadSeconds),
            number((double) Footprint.bytesOnDisk(folder) / (1 << 20)),
            Markdown.table(table));
  }

  private static double memoryBytesPerMilli(int threads) throws Exception {
    try (MemoryBudget budget = new MemoryBudget(2L * threads * SWEPT_BYTES);
        MemoryScope memory = budget.newScope()) {
      long[] blocks =
          LongStream.generate(() -> memory.newBuffer().reserveZeroed(SWEPT_BYTES))
              .limit(threads)
              .toArray();
      double millis =
          Timings.warmMillis(
              _ -> {
                long sum =
                    LongStream.of(blocks)
                        .parallel()
                        .map(
                            block ->
                                Kernels.SIMD
                                    .reduce()
                                    .sum(block, Long.BYTES, SWEPT_BYTES / Long.BYTES))
                        .sum();
                checkState(sum == 0);
              });
      return (double) threads * SWEPT_BYTES / millis;
    }
  }
}
