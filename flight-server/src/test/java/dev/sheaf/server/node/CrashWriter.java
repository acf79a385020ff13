package dev.sheaf.server.node;

import com.google.common.base.Throwables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.server.faults.Disk;
import dev.sheaf.server.log.LogOptions;
import dev.sheaf.server.write.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/// The process that [CrashTest] stops. It writes to tables of each kind, with flushes, compactions
/// and snapshots going on, and prints each statement that was acknowledged.
final class CrashWriter {
  static final String ACKNOWLEDGED = "acknowledged ";
  static final int KILLED = 128 + 9;
  static final int KEYS = 400;

  static final String TABLES =
      """
      CREATE TABLE appended (statement BIGINT, size INT, part INT, n BIGINT)
      PARTITION BY (part) DISTRIBUTED BY HASH (n) BUCKETS 3 ORDER BY (n);
      CREATE TABLE replaced (size INT, n INT, statement BIGINT, spread INT)
      PRIMARY KEY (size, n) DISTRIBUTED BY HASH (spread) BUCKETS 2 ORDER BY (spread)
      PROPERTIES ("history_retention" = "2 SECOND");
      CREATE TABLE summed (n INT, writes BIGINT SUM, statement BIGINT MAX);
      CREATE TABLE accounts (n INT PRIMARY KEY, balance BIGINT) AS SELECT n, 0 FROM %s;
      CREATE MATERIALIZED VIEW by_statement AS SELECT statement, size, count(*) AS n FROM appended GROUP BY statement, size;
      CREATE MATERIALIZED VIEW by_size REFRESH ASYNC AS SELECT size, count(*) AS n, max(statement) AS last FROM replaced GROUP BY size
      """
          .formatted(Sql.series(KEYS));

  /// How the process ends.
  enum End {
    KILL,
    POWER_CUT,
    FULL_DISK_AND_POWER_CUT
  }

  private final Node node;
  private final AtomicLong statements;
  private final Semaphore acknowledged = new Semaphore(0);
  private volatile boolean diskIsFull;

  private CrashWriter(Node node, long round) {
    this.node = node;
    this.statements = new AtomicLong(round * 1_000_000);
  }

  /// The arguments are the data folder, a scratch folder, the round, and the [End].
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[0]);
    long round = Long.parseLong(arguments[2]);
    End end = End.valueOf(arguments[3]);
    Disk disk = Disk.watching(folder, Path.of(arguments[1]));
    NodeConfig config =
        Sql.config(folder)
            .withWrites(new WriteOptions(4096, 1 << 20, Duration.ofMillis(100), true))
            .withLog(new LogOptions(64 << 10, 1024));
    CrashWriter writer = new CrashWriter(Node.start(config), round);
    writer.startAll();
    if (end != End.KILL) {
      Random random = new Random(Hashes.ofLong(round));
      writer.acknowledged.acquire(random.nextInt(20, 150));
      if (end == End.FULL_DISK_AND_POWER_CUT) {
        writer.diskIsFull = true;
        disk.leaveFree(random.nextInt(1 << 14));
        Thread.sleep(random.nextInt(200));
        disk.leaveFree(1L << 40);
        Thread.sleep(random.nextInt(100));
      }
      LockSupport.parkNanos(random.nextInt(5_000_000));
      disk.cutPower(random, KILLED);
    }
  }

  private void startAll() {
    for (int size : List.of(1, 7, 5000)) {
      repeat(
          "appended",
          id ->
              "INSERT INTO appended SELECT %d, %d, %d + n %% 2, n FROM %s"
                  .formatted(id, size, id / 1_000_000 / 20, Sql.series(size)));
    }
    for (int size : List.of(5, KEYS)) {
      repeat(
          "replaced " + size,
          id ->
              "INSERT INTO replaced SELECT %d, n, %d, (n + %d) %% 7 FROM %s"
                  .formatted(size, id, id, Sql.series(size)));
    }
    repeat(
        "summed", id -> "INSERT INTO summed SELECT n, 1, %d FROM %s".formatted(id, Sql.series(20)));
    repeat(
        "accounts",
        id ->
            "UPDATE accounts SET balance = balance + if(n = 1, 1, -1) WHERE n IN (1, %d)"
                .formatted(2 + id % (KEYS - 1)));
    repeat(
        "view",
        id ->
            id % 2 == 0
                ? "REFRESH MATERIALIZED VIEW by_statement FORCE"
                : "DROP MATERIALIZED VIEW IF EXISTS total; CREATE MATERIALIZED VIEW total AS SELECT count(*) AS n, sum(balance) AS money FROM accounts");
    repeat(
        "other",
        id ->
            switch ((int) (id % 3)) {
              case 0 -> "ALTER TABLE accounts COMPACT";
              case 1 -> "ALTER TABLE replaced DISTRIBUTED BY HASH (spread) BUCKETS " + (1 + id % 4);
              default -> "DELETE FROM appended WHERE size = 5000 AND n > 10";
            });
  }

  private void repeat(String kind, LongFunction<String> statement) {
    Thread.ofPlatform()
        .uncaughtExceptionHandler(CrashWriter::giveUp)
        .start(
            () -> {
              Sql sql = new Sql(node);
              for (int left = 10_000; left > 0; left--) {
                long id = statements.incrementAndGet();
                try {
                  sql.update(statement.apply(id));
                  System.out.println(ACKNOWLEDGED + kind + ":" + id);
                  acknowledged.release();
                } catch (SheafException e) {
                  if (!diskIsFull
                      || (e.code() != ErrorCode.IO_ERROR && e.code() != ErrorCode.UNAVAILABLE)) {
                    throw e;
                  }
                }
              }
            });
  }

  private static void giveUp(Thread thread, Throwable failure) {
    System.out.println(thread + " " + Throwables.getStackTraceAsString(failure));
    Runtime.getRuntime().halt(1);
  }
}
