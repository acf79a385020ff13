package dev.sheaf.perf.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Stopwatch;
import dev.sheaf.perf.suite.Table;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.jspecify.annotations.Nullable;

/// A running ClickHouse.
final class ClickHouseSession implements Engine.Instance {
  private static final Duration POLL = Duration.ofMillis(50);

  /// How long the parts must stay as they are before the merges count as over.
  private static final Duration AT_REST = Duration.ofSeconds(1);

  private final ClickHouseWorker worker;

  ClickHouseSession(ClickHouseWorker worker) {
    this.worker = worker;
  }

  @Override
  public String version() throws IOException {
    return String.valueOf(run("SELECT version()").rows().getFirst().getFirst());
  }

  @Override
  public void create(Table table, Engine.Compression compression) throws IOException {
    update(new MergeTreeTable(table, RepetitiveColumns.of(table), compression).definition());
  }

  @Override
  public void write(Table rows, String key) throws IOException {
    checkArgument(key.isEmpty(), "A MergeTree table replaces no rows");
    try (BufferAllocator allocator = new RootAllocator();
        TableReader batches = new TableReader(rows, allocator)) {
      worker.insert("INSERT INTO " + rows.name(), batches);
    }
  }

  /// It takes the file's types from the table, and sorts each part as it writes it.
  @Override
  public void insert(RowFile file) throws IOException {
    String format = file.format() == RowFile.Format.CSV ? "CSVWithNames" : file.format().toString();
    update(
        "INSERT INTO %s SELECT * FROM file(%s, '%s') SETTINGS use_structure_from_insertion_table_in_table_functions = 1"
            .formatted(file.table().name(), file.quotedPath(), format));
  }

  /// Waits for the merges that it chooses to do, and for the parts that they replace to be removed.
  @Override
  public Duration settle(Table table) throws IOException, InterruptedException {
    String state =
        """
        SELECT (SELECT count() FROM system.merges), countIf(NOT active), countIf(active)
        FROM system.parts WHERE database = currentDatabase() AND table = '%s'"""
            .formatted(table.name());
    Stopwatch stopwatch = Stopwatch.createStarted();
    Duration lastMerge = Duration.ZERO;
    long parts = -1;
    while (true) {
      Duration now = stopwatch.elapsed();
      long[] counts =
          run(state).rows().getFirst().stream()
              .mapToLong(count -> Long.parseLong(String.valueOf(count)))
              .toArray();
      if (counts[0] > 0 || counts[2] != parts) {
        lastMerge = now;
        parts = counts[2];
      } else if (counts[1] == 0 && now.minus(lastMerge).compareTo(AT_REST) > 0) {
        return lastMerge;
      }
      Thread.sleep(POLL);
    }
  }

  @Override
  public void update(String sql) throws IOException {
    var _ = worker.query(sql);
  }

  @Override
  public Answer run(String sql) throws IOException {
    return time(sql).answer();
  }

  /// The pipe and the making of Java objects are our doing, so they are not timed.
  @Override
  public Engine.TimedAnswer time(String sql) throws IOException {
    ClickHouseWorker.Reply reply = worker.query(sql);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader batches =
            new ArrowStreamReader(new ByteArrayInputStream(reply.rows()), allocator)) {
      while (batches.loadNextBatch()) {
        ArrowRows.addRows(batches.getVectorSchemaRoot(), rows);
      }
    }
    rows.forEach(row -> row.replaceAll(ClickHouseSession::wallClock));
    return new Engine.TimedAnswer(new Answer(rows), reply.nanos() / 1e6);
  }

  /// ClickHouse has only instants, so wall clocks are kept as instants in UTC.
  private static @Nullable Object wallClock(@Nullable Object value) {
    return value instanceof Instant time ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : value;
  }

  @Override
  public ProcessHandle process() {
    return worker.handle();
  }

  @Override
  public void close() {
    worker.close();
  }
}
