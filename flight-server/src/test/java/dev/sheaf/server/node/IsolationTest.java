package dev.sheaf.server.node;

import static dev.sheaf.server.Folders.await;
import static dev.sheaf.server.Folders.find;
import static dev.sheaf.server.node.Sql.config;
import static dev.sheaf.server.node.Sql.numbers;
import static dev.sheaf.server.node.Sql.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.server.log.LogOptions;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Upload;
import dev.sheaf.server.write.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Statements that overlap, fail or are cancelled.
class IsolationTest {
  @TempDir Path folder;
  private Node node;
  private Sql sql;

  private void start(NodeConfig config) {
    node = Node.start(config);
    sql = new Sql(node);
  }

  @AfterEach
  void stop() {
    node.close();
    assertThat(node.budget().used()).as("memory that leaked").isZero();
    FolderCheck check = FolderCheck.run(folder);
    assertThat(check.problems()).isEmpty();
    assertThat(segments()).as("files that leaked").hasSize(check.segments());
  }

  @Test
  void readersSeeWholeStatementsWhileWritersAndFlushesRace() throws Exception {
    start(
        config(folder)
            .withWrites(new WriteOptions(4096, 1 << 20, Duration.ZERO, true))
            .withLog(new LogOptions(32 << 10, 1024)));
    sql.update(
        """
        CREATE TABLE t (statement INT, size INT, part INT, n BIGINT)
        PARTITION BY (part) DISTRIBUTED BY HASH(n) BUCKETS 2
        """);
    String torn = "SELECT statement FROM t GROUP BY statement, size HAVING count(*) <> size";
    AtomicLong acknowledged = new AtomicLong();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Future<?>> writers = new ArrayList<>();
      for (int writer = 0; writer < 4; writer++) {
        int first = 100 * writer;
        writers.add(
            threads.submit(
                () -> {
                  for (int step = 0; step < 25; step++) {
                    int size = step % 5 == 0 ? 1000 : 6;
                    acknowledged.addAndGet(
                        sql.update(
                            "INSERT INTO t SELECT %d, %d, %d + n %% 3, n FROM %s"
                                .formatted(first + step, size, step / 4, series(size))));
                  }
                }));
      }
      while (!writers.stream().allMatch(Future::isDone)) {
        long atLeast = acknowledged.get();
        assertThat(sql.number("SELECT count(*) FROM t")).isGreaterThanOrEqualTo(atLeast);
        assertThat(sql.rows(torn)).isEmpty();
        sql.update("ALTER TABLE t COMPACT");
      }
      for (Future<?> writer : writers) {
        writer.get();
      }
    }
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(4 * (5 * 1000 + 20 * 6));
    assertThat(sql.rows("SHOW PARTITIONS FROM t")).hasSize(9);
  }

  @Test
  void aReaderOutlivesAFlushAndADrop() {
    start(config(folder).withWrites(new WriteOptions(1 << 20, 1 << 20, Duration.ofHours(1), true)));
    sql.update("CREATE TABLE t AS SELECT n FROM " + series(1_000_000));
    sql.update("INSERT INTO t VALUES (0), (0)");
    PausedReader reader = new PausedReader("SELECT n FROM t");
    sql.update("INSERT INTO t VALUES (5); ALTER TABLE t COMPACT");
    List<Path> files = segments();
    sql.update("DROP TABLE t FORCE");

    // Each round of maintenance deletes before it flushes, so two flushes have a deletion between.
    sql.update("CREATE TABLE busy (n BIGINT)");
    for (int round = 0; round < 2; round++) {
      List<Path> before = segments();
      sql.update("INSERT INTO busy SELECT n FROM " + series(15_000));
      await(() -> !before.containsAll(segments()));
      sql.update("ALTER TABLE busy COMPACT");
    }
    assertThat(segments()).containsAll(files);
    sql.update("DROP TABLE busy FORCE");

    reader.resume.complete(null);
    reader.done.join();
    assertThat(reader.rows).hasValue(1_000_002);
    await(() -> segments().isEmpty());
  }

  @Test
  void aFailedOrCancelledLoadLeavesNothing() {
    start(config(folder).withMemory(32 << 20));
    sql.update("CREATE TABLE t (n INT, part INT) PARTITION BY (part)");
    assertThatThrownBy(
            () -> sql.update("INSERT INTO t SELECT n * 1000, n % 2 FROM " + series(2_200_000)))
        .isInstanceOf(SheafException.class);

    Cancellation cancellation = new Cancellation();
    Upload cancelled = numbers(3_000_000, afterASegment(cancellation::cancel));
    assertThatThrownBy(
            () ->
                sql.session()
                    .ingest(
                        null, "t", new IngestOptions(IngestMode.APPEND), cancelled, cancellation))
        .hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);

    Runnable breakOff =
        () -> {
          throw new SheafException(ErrorCode.INVALID_INPUT, "The stream broke off");
        };
    assertThatThrownBy(
            () -> sql.ingest("t", IngestMode.REPLACE, numbers(3_000_000, afterASegment(breakOff))))
        .hasMessage("The stream broke off");

    assertThat(sql.rows("SELECT part FROM t")).isEmpty();
    assertThat(sql.rows("SHOW PARTITIONS FROM t")).isEmpty();
    await(() -> segments().isEmpty());
  }

  @Test
  void aLoadIntoATableThatIsDroppedMeanwhileIsRefused() {
    start(config(folder).withMemory(32 << 20));
    sql.update("CREATE TABLE t (n BIGINT)");
    Runnable recreate = () -> sql.update("DROP TABLE t; CREATE TABLE t (n BIGINT)");
    assertThatThrownBy(
            () -> sql.ingest("t", IngestMode.APPEND, numbers(3_000_000, afterASegment(recreate))))
        .hasFieldOrPropertyWithValue("code", ErrorCode.CONFLICT);
    assertThat(sql.number("SELECT count(*) FROM t")).isZero();
  }

  @Test
  void anInsertWhoseTableIsReplacedMeanwhileRunsAgain() throws Exception {
    start(config(folder).withMemory(32 << 20));
    sql.update("CREATE TABLE t (n BIGINT)");
    try (ExecutorService threads = Executors.newSingleThreadExecutor()) {
      Future<Long> insert =
          threads.submit(() -> sql.update("INSERT INTO t SELECT n FROM " + series(3_000_000)));
      await(() -> !segments().isEmpty());
      sql.ingest("t", IngestMode.REPLACE, numbers(1));
      assertThat(insert.get()).isEqualTo(3_000_000);
    }
    // Either order is right, but no part of the insert may be left without the rest.
    assertThat(sql.number("SELECT count(*) FROM t")).isIn(1L, 3_000_001L);
  }

  @Test
  void closingCancelsAStalledReaderAndAStalledLoad() {
    start(config(folder).withMemory(32 << 20));
    PausedReader reader = new PausedReader("SELECT n FROM " + series(1_000_000));
    assertThatThrownBy(
            () ->
                sql.ingest("t", IngestMode.CREATE, numbers(3_000_000, afterASegment(node::close))))
        .hasMessage("The node is stopping");
    assertThatThrownBy(reader.done::join).hasMessageContaining("The node is stopping");
    assertThatThrownBy(() -> sql.update("CREATE DATABASE late")).hasMessage("The node is stopping");
    assertThat(segments()).isEmpty();
  }

  @Test
  void smallWritesMakeNoFileUntilTheyAreManyOrOld() {
    start(
        config(folder).withWrites(new WriteOptions(1 << 20, 1 << 20, Duration.ofHours(1), false)));
    sql.update("CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (1)");
    assertThat(segments()).isEmpty();

    // More than the table's share of the buffers, so it goes straight to a file.
    sql.update("INSERT INTO t SELECT n FROM " + series(30_000));
    assertThat(segments()).hasSize(1);

    sql.update("INSERT INTO t SELECT n FROM " + series(15_000));
    await(() -> segments().size() == 3);
    sql.update("ALTER TABLE t COMPACT; INSERT INTO t VALUES (1)");
    await(() -> segments().size() == 1);
    node.close();

    start(config(folder).withWrites(new WriteOptions(1 << 20, 1 << 20, Duration.ZERO, false)));
    await(() -> segments().size() == 2);
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(45_002);
  }

  private Runnable afterASegment(Runnable action) {
    await(() -> segments().isEmpty());
    return () -> {
      await(() -> !segments().isEmpty());
      action.run();
    };
  }

  private List<Path> segments() {
    return find(folder, "*.seg");
  }

  /// A query whose client takes one batch, and then nothing until it is resumed.
  private final class PausedReader {
    final CompletableFuture<Void> resume = new CompletableFuture<>();
    final AtomicLong rows = new AtomicLong();
    final CompletableFuture<Void> done;

    PausedReader(String query) {
      Sink sink =
          () ->
              batch -> {
                rows.addAndGet(batch.column(0).length());
                return new Sink.Push.Blocked(resume);
              };
      done = sql.session().prepare(query).bind(List.of()).run(_ -> sink, new Cancellation());
      await(() -> rows.get() > 0);
    }
  }
}
