package dev.sheaf.perf.engine;

import dev.sheaf.perf.suite.Dialect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// ClickHouse, as its makers' Python package `chdb`, in another process.
///
/// @param root the checkout, which has the worker and the virtual environment
public record ClickHouseEngine(Path root) implements Engine {
  /// What standard SQL answers, where ClickHouse's defaults differ. NULL for an aggregate of no
  /// rows is left to the queries that need it, since that setting wraps every aggregate in another.
  private static final String STANDARD_ANSWERS =
      """
      join_use_nulls = 1, group_by_use_nulls = 1, cast_keep_nullable = 1,
      session_timezone = 'UTC', input_format_csv_trim_whitespaces = 0""";

  private static final String NO_KEPT_RESULTS =
      "use_query_cache = 0, use_query_condition_cache = 0";

  /// With what it remembers of earlier runs, it picks a far worse order of joins for TPC-H's fifth
  /// query.
  private static final String STEADY_PLANS = "use_hash_table_stats_for_join_reordering = 0";

  /// A load is done when it returns, whatever its partitions, and results are not compressed.
  private static final String TRANSFERS =
      """
      async_insert = 0, max_partitions_per_insert_block = 0,
      output_format_arrow_compression_method = 'none'""";

  private static final long USUAL_INSERT_BLOCK_BYTES = 256L << 20;

  @Override
  public String name() {
    return "ClickHouse";
  }

  @Override
  public Dialect dialect() {
    return Dialect.CLICKHOUSE;
  }

  @Override
  public boolean offersZstd() {
    return true;
  }

  @Override
  public Instance start(Path folder, Limits limits) throws IOException {
    ClickHouseWorker worker =
        new ClickHouseWorker(
            List.of(
                root.resolve(".venv/bin/python").toString(),
                root.resolve("perf/src/main/python/clickhouse_worker.py").toString(),
                folder.toAbsolutePath().toString()));
    ClickHouseSession session = new ClickHouseSession(worker);
    try {
      session.update(
          "SET "
              + String.join(
                  ", ",
                  STANDARD_ANSWERS,
                  NO_KEPT_RESULTS,
                  STEADY_PLANS,
                  TRANSFERS,
                  within(limits)));
      return session;
    } catch (IOException e) {
      session.close();
      throw e;
    }
  }

  /// Left alone, it would insert on one thread, and spill only at half of the machine's memory.
  private static String within(Limits limits) {
    long memory = limits.memoryMebibytes() << 20;
    return """
        max_threads = %1$s, max_insert_threads = %1$s, max_parsing_threads = %1$s,
        max_insert_threads_min_free_memory_per_thread = 0,
        max_memory_usage = %2$s, max_bytes_before_external_group_by = %3$s,
        max_bytes_before_external_sort = %3$s, max_bytes_before_external_join = %3$s,
        min_insert_block_size_bytes = %4$s"""
        .formatted(
            limits.threads(),
            memory,
            memory / 2,
            Math.min(USUAL_INSERT_BLOCK_BYTES, memory / 8 / limits.threads()));
  }
}
