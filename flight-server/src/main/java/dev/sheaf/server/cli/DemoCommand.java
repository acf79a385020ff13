package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.server.demo.EventGenerator;
import dev.sheaf.server.demo.Tour;
import dev.sheaf.server.statement.IngestMode;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Load generated events, query them, and show what each query skipped. The table stays.")
final class DemoCommand implements Callable<Integer> {
  private static final TableName TABLE = new TableName(null, "events");
  private static final long SEED = 1;
  private static final int BATCH_ROWS = 1 << 15;

  @Mixin private ConnectionOptions target = new ConnectionOptions();

  @Option(
      names = "--rows",
      paramLabel = "COUNT",
      description = "How many events (default: 10 million).")
  private long rows = 10_000_000;

  @Override
  public Integer call() {
    if (rows < 1) {
      throw new SheafException(ErrorCode.INVALID_INPUT, "--rows must be at least 1");
    }
    PrintWriter out = Terminals.OUT;
    try (Connection connection = target.connect(false)) {
      long events = prepareTable(connection);
      for (Tour.Stop stop : Tour.of(new EventGenerator(events, SEED))) {
        out.printf("%n-- %s%n%s;%n", stop.question(), stop.sql());
        Duration first =
            connection.execute(stop.sql(), new TablePrinter(out, Integer.MAX_VALUE)).elapsed();
        List<String> plan =
            connection.query("EXPLAIN ANALYZE " + stop.sql()).stream().map(List::getFirst).toList();
        Duration again = connection.execute(stop.sql(), _ -> {}).elapsed();
        out.printf(
            "%s at first, %s when run again%n",
            Terminals.duration(first), Terminals.duration(again));
        out.println(Tour.describeSkipping(plan, events));
      }
    }
    out.printf(
        "%nThe table stays. Ask it your own questions with: bin/sheaf sql%s%n",
        target.asArguments());
    return CommandLine.ExitCode.OK;
  }

  /// Makes sure that the table has events, and returns how many.
  private long prepareTable(Connection connection) {
    Optional<List<Field>> existing = connection.describe(TABLE);
    if (existing.isEmpty()) {
      connection.query(EventGenerator.createTable(TABLE.toSql()));
    } else if (!columns(existing.get()).equals(columns(EventGenerator.FIELDS))) {
      throw new SheafException(
          ErrorCode.ALREADY_EXISTS,
          "The table " + TABLE + " exists, and is not the demo's; choose another --data");
    }
    long present =
        Long.parseLong(
            connection.query("SELECT count(*) FROM " + TABLE.toSql()).getFirst().getFirst());
    if (present > 0) {
      Terminals.OUT.println(
          "Using the " + Terminals.count(present, "row") + " already in " + TABLE);
      return present;
    }
    Terminals.OUT.printf(
        "Loading %s over %d days:%n%s;%n",
        Terminals.count(rows, "event"),
        EventGenerator.DAYS,
        EventGenerator.createTable(TABLE.name()));
    return load(connection, new EventGenerator(rows, SEED));
  }

  private static List<String> columns(List<Field> fields) {
    return fields.stream().map(field -> field.name() + " " + field.type()).toList();
  }

  private long load(Connection connection, EventGenerator generator) {
    ProgressBar progress = new ProgressBar(Terminals.OUT);
    long written;
    try (progress) {
      written = ingest(connection, generator, sent -> progress.advance(sent, rows));
    }
    Terminals.OUT.println(progress.summary("Loaded", written, "into " + TABLE));
    return written;
  }

  /// Appends all of the events to their table, and returns how many.
  ///
  /// @param progress is told the rows of each batch
  static long ingest(Connection connection, EventGenerator events, IntConsumer progress) {
    try (VectorSchemaRoot root =
        VectorSchemaRoot.create(EventGenerator.SCHEMA, connection.allocator())) {
      return connection.ingest(
          TABLE,
          IngestMode.APPEND,
          root,
          send -> {
            for (long first = 0; first < events.rows(); first += BATCH_ROWS) {
              events.fill(root, first, (int) Math.min(BATCH_ROWS, events.rows() - first));
              send.run();
              progress.accept(root.getRowCount());
            }
          });
    }
  }
}
