package dev.sheaf.server.node;

import static dev.sheaf.server.Folders.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import dev.sheaf.server.statement.Upload;
import dev.sheaf.server.write.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The ways in which statements, flushes and compactions can overtake each other on one node.
class CommitRacesTest extends NodeFixture {
  private static final int LARGE = 200_000;

  @BeforeEach
  void startNode() {
    start();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, LARGE})
  void aLoadThatWasRoutedBeforeItsTableChangedStillLands(int rows) {
    sql.update(
        "CREATE TABLE t (n BIGINT PRIMARY KEY, v INT DEFAULT 1) DISTRIBUTED BY HASH (n) BUCKETS 7");
    Runnable change =
        () ->
            sql.update(
                """
                ALTER TABLE t DISTRIBUTED BY HASH (n) BUCKETS 2, ORDER BY (v), ADD COLUMN w INT DEFAULT 3;
                INSERT INTO t VALUES (5, 2, 2), (-1, 2, 2)
                """);
    sql.ingest(
        "t", IngestMode.APPEND, Sql.upload(rows, Map.of("n", row -> row, "v", _ -> 1), change));
    assertThat(sql.rows("SELECT v, w FROM t WHERE n = 5")).containsExactly("1|3");
    sql.update("INSERT INTO t VALUES (6, 2, 2)");
    await(() -> sql.rows("SHOW TABLETS FROM t").size() == 2);
    assertThat(sql.rows("SELECT count(*), sum(v) FROM t"))
        .containsExactly((rows + 1) + "|" + (rows + 3));
    assertThat(sql.rows("SELECT v, w FROM t WHERE n = 7")).containsExactly("1|3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE TABLE t",
        "INSERT OVERWRITE t SELECT 1, 1 WHERE false",
        "ALTER TABLE t DROP PARTITION p1 FORCE",
        "DELETE FROM t WHERE n > 0"
      })
  void aCompactionDoesNotBringBackWhatWentWhileItRan(String statement) {
    start(UNMERGED);
    sql.update(
        "CREATE TABLE t (p INT, n INT) PARTITION BY (p); INSERT INTO t VALUES (1, 1); INSERT INTO t VALUES (1, 2)");
    clock.onceBeforeRegistration(() -> sql.update(statement + "; INSERT INTO t VALUES (1, 3)"));
    sql.update("ALTER TABLE t COMPACT");
    assertThat(sql.rows("SELECT n FROM t")).containsExactly("3");
  }

  @Test
  void twoLoadsThatMakeTheSamePartitionShareIt() {
    sql.update("CREATE TABLE t (n BIGINT) PARTITION BY (n)");
    Runnable other = () -> sql.update("INSERT INTO t VALUES (1), (2)");
    sql.ingest(
        "t", IngestMode.APPEND, Sql.upload(100 * Batch.MAX_ROWS, Map.of("n", _ -> 1), other));
    assertThat(sql.rows("SHOW PARTITIONS FROM t")).hasSize(2);
    assertThat(sql.number("SELECT count(*) FROM t PARTITION (p1)"))
        .isEqualTo(100 * Batch.MAX_ROWS + 1);
  }

  @Test
  void aPausedLoadKeepsItsFilesWhateverIsDeletedMeanwhile() {
    start(config -> config.withMemory(32 << 20));
    sql.update("CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (-1)");
    Runnable tidy =
        () -> {
          await(() -> files() > 0);
          sql.update("ALTER TABLE t COMPACT; TRUNCATE TABLE t");
          clock.advance(Duration.ofDays(5));
          await(() -> sql.rowsets("t").isEmpty());
        };
    sql.ingest("t", IngestMode.APPEND, Sql.numbers(2_000_000, tidy));
    assertThat(sql.rows("SELECT count(*), min(n) FROM t WHERE n % 1 = 0"))
        .containsExactly("2000000|0");
  }

  @Test
  void aDeletedKeyStaysDeletedThroughCompactionAndRestart() {
    start(UNMERGED);
    sql.update(
        """
        CREATE TABLE t (k BIGINT PRIMARY KEY, seq BIGINT) PROPERTIES ('function_column.sequence_col' = 'seq')
        AS SELECT n, abs(hash(n) DIV 2) * (n > 1) FROM %s;
        INSERT INTO t (k, seq, __op) VALUES (1, 9, 1);
        INSERT INTO t VALUES (0, 0);
        ALTER TABLE t CUMULATIVE COMPACT
        """
            .formatted(Sql.series(LARGE)));
    assertThat(sql.rowsets("t")).startsWith("[2-2] VISIBLE", "[3-4] VISIBLE");
    assertThat(sql.rows("SELECT * FROM t WHERE k = 1")).isEmpty();
    sql.update("ALTER TABLE t BASE COMPACT");
    start();
    sql.update("INSERT INTO t VALUES (1, 8)");
    assertThat(sql.rows("SELECT * FROM t WHERE k = 1")).isEmpty();
    sql.update("INSERT INTO t VALUES (1, 10)");
    assertThat(sql.rows("SELECT * FROM t WHERE k = 1")).containsExactly("1|10");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowsThatAreDeletedDuringAFlushOrACompactionStayDeleted(boolean stored) {
    start(stored ? UNMERGED : WriteOptions.DEFAULT);
    sql.update(
        "CREATE TABLE t (n INT) ORDER BY (n); INSERT INTO t VALUES (5), (3), (1); INSERT INTO t VALUES (4), (2), (6)");
    sql.update("DELETE FROM t WHERE n = 3");
    clock.onceBeforeRegistration(
        () -> sql.update("INSERT INTO t VALUES (0), (7); DELETE FROM t WHERE n IN (0, 5, 2)"));
    sql.update("ALTER TABLE t COMPACT");
    assertThat(sql.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "4", "6", "7");
  }

  @Test
  void partialUpsertsOfOneRowKeepEachOthersColumns() {
    sql.update("CREATE TABLE t (k INT PRIMARY KEY, c0 INT, c1 INT, c2 INT, c3 INT)");
    together(
        4,
        (own, column) -> {
          for (int n = 1; n <= 50; n++) {
            own.update("INSERT INTO t (k, c%d) VALUES (1, %d)".formatted(column, n));
            assertThat(own.number("SELECT c%d FROM t".formatted(column))).isEqualTo(n);
          }
        });
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1|50|50|50|50");
  }

  @Test
  void aLateRowInAnotherBucketNeitherWinsNorSurvives() {
    sql.update(
        "CREATE TABLE t (k INT PRIMARY KEY, seq INT) DISTRIBUTED BY HASH (seq) BUCKETS 8 PROPERTIES ('function_column.sequence_col' = 'seq')");
    together(
        8,
        (own, number) -> {
          for (int key = 0; key < 40; key++) {
            own.update("INSERT INTO t VALUES (%d, %d)".formatted(key, (number + key) % 8));
          }
        });
    assertThat(sql.rows("SELECT count(*), min(seq) FROM t")).containsExactly("40|7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PRIMARY KEY (k); UPDATE t SET n = n + 1",
        "DUPLICATE KEY (k); UPDATE t SET n = n + 1",
        "UNIQUE KEY (k); INSERT INTO t SELECT k, n + 1 FROM t",
        "DUPLICATE KEY (k); INSERT OVERWRITE t SELECT k, n + 1 FROM t"
      })
  void concurrentIncrementsAreAllCounted(String test) {
    start(new WriteOptions(1 << 20, 1 << 20, Duration.ZERO, true));
    List<String> parts = Splitter.on("; ").splitToList(test);
    sql.update("CREATE TABLE t (k INT, n INT) " + parts.getFirst() + " AS VALUES (1, 0), (2, 0)");
    together(32, (own, _) -> IntStream.range(0, 10).forEach(_ -> own.update(parts.getLast())));
    assertThat(sql.rows("SELECT * FROM t")).containsExactlyInAnyOrder("1|320", "2|320");
  }

  @Test
  void aUniqueIndexAdmitsOneOfTheWritesThatRaceForAValue() {
    sql.update("CREATE TABLE t (n INT, writer INT) PARTITION BY (writer)");
    sql.update("INSERT INTO t SELECT -n, 0 FROM " + Sql.series(1000) + " WHERE n > 0");
    sql.update("CREATE UNIQUE INDEX one ON t (n)");
    together(
        6,
        (own, writer) -> {
          for (int n = 0; n < 40; n++) {
            try {
              own.update("INSERT INTO t VALUES (%d, %d)".formatted(n, writer));
            } catch (SheafException e) {
              assertThat(e).hasMessageContaining("several rows with n = " + n);
            }
          }
        });
    assertThat(sql.rows("SELECT count(*), count(DISTINCT n) FROM t WHERE n >= 0"))
        .containsExactly("40|40");
  }

  @Test
  void aUniqueIndexIsMadeOnlyIfNoRacingWriteRepeatsAValue() {
    for (int round = 0; round < 20; round++) {
      sql.update("DROP TABLE IF EXISTS t FORCE; CREATE TABLE t AS SELECT 1 AS n");
      AtomicInteger succeeded = new AtomicInteger();
      together(
          2,
          (own, number) -> {
            try {
              own.update(
                  number == 0 ? "CREATE UNIQUE INDEX one ON t (n)" : "INSERT INTO t VALUES (1)");
              succeeded.incrementAndGet();
            } catch (SheafException e) {
              assertThat(e).hasMessageContaining("several rows with n = 1");
            }
          });
      assertThat(succeeded).hasValue(1);
    }
  }

  @Test
  void oneBadWriteOfAGroupFailsAlone() {
    sql.update(
        "CREATE TABLE t (k INT, n TINYINT SUM, writes INT SUM); INSERT INTO t VALUES (1, 127, 0)");
    together(
        16,
        (own, number) -> {
          for (int write = 0; write < 20; write++) {
            if (number % 4 == 0) {
              assertThatThrownBy(() -> own.update("INSERT INTO t VALUES (1, 1, 1)"))
                  .hasFieldOrPropertyWithValue("code", ErrorCode.NUMERIC_OVERFLOW);
            } else {
              own.update("INSERT INTO t VALUES (1, 0, 1)");
            }
          }
        });
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1|127|240");
    assertThat(sql.rows("SHOW TABLETS FROM t WHERE Version = 242")).hasSize(1);
  }

  @Test
  void aLongUpdateIsNotStarvedByUpsertsAndLosesNone() {
    sql.update(
        "CREATE TABLE t (k BIGINT PRIMARY KEY, n BIGINT, m BIGINT) AS SELECT n, 0, 0 FROM "
            + Sql.series(LARGE));
    AtomicBoolean going = new AtomicBoolean(true);
    AtomicLong upserts = new AtomicLong();
    CompletableFuture<Void> stream =
        inBackground(
            () ->
                together(
                    4,
                    (own, _) -> {
                      while (going.get()) {
                        own.update(
                            "INSERT INTO t (k, m) VALUES (%d, 1)"
                                .formatted(upserts.incrementAndGet()));
                      }
                    }));
    for (int round = 1; round <= 3; round++) {
      long seen = upserts.get();
      await(() -> upserts.get() > seen + 20);
      assertThat(sql.update("UPDATE t SET n = n + 1")).isEqualTo(LARGE);
    }
    going.set(false);
    stream.join();
    assertThat(sql.rows("SELECT count(*), min(n), max(n), sum(m) FROM t"))
        .containsExactly(LARGE + "|3|3|" + upserts);
  }

  @Test
  void whileAStatementHoldsAPartitionOnlyKeyedWritesToItWait() {
    start(UNMERGED);
    sql.update(
        """
        CREATE TABLE k (p INT, n INT, v INT) PRIMARY KEY (p, n) PARTITION BY (p) AS VALUES (1, 1, 0), (2, 1, 0);
        CREATE TABLE d AS SELECT 1 AS n
        """);
    // The paused statement must leave a thread for those that interrupt it.
    sql.update("SET max_threads = 1");
    clock.onceBeforeRegistration(
        () -> {
          sql.update("INSERT INTO k VALUES (2, 1, 5)");
          Cancellation impatient = new Cancellation();
          CompletableFuture<Void> waiting =
              inBackground(() -> sql.session().update("INSERT INTO k VALUES (1, 1, 5)", impatient));
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
          impatient.cancel();
          assertThatThrownBy(waiting::join)
              .cause()
              .hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
        });
    sql.update("UPDATE k SET v = v + 1 WHERE p = 1");
    assertThat(sql.rows("SELECT p, v FROM k")).containsExactlyInAnyOrder("1|1", "2|5");

    clock.onceBeforeRegistration(() -> sql.update("INSERT INTO d VALUES (10)"));
    sql.update("INSERT OVERWRITE d SELECT n + 1 FROM d");
    assertThat(sql.rows("SELECT n FROM d")).containsExactlyInAnyOrder("2", "10");
  }

  @Test
  void aLabelCommitsOnceForThreeDaysWhateverRacesOrRestarts() {
    sql.update("CREATE TABLE t (n BIGINT)");
    String insert = "INSERT INTO t WITH LABEL once VALUES (1)";
    IngestOptions labelled = new IngestOptions(IngestMode.APPEND, "once", false);
    Upload overtaken = Sql.numbers(LARGE, () -> together(8, (own, _) -> own.update(insert)));
    assertThat(sql.session().ingest(null, "t", labelled, overtaken, new Cancellation())).isZero();

    clock.advance(Duration.ofHours(71));
    start();
    assertThat(sql.update(insert)).isZero();
    assertThat(sql.number("SELECT count(*) FROM t")).isOne();
    clock.advance(Duration.ofHours(2));
    await(() -> sql.update(insert) == 1);
  }

  @Test
  void automaticNumbersAreNeverGivenTwice() {
    sql.update("CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY, v INT)");
    for (int round = 0; round < 2; round++) {
      together(
          4,
          (own, number) ->
              own.update(
                  "INSERT INTO t (v) SELECT 1 FROM " + Sql.series(number == 0 ? LARGE : 10)));
      start();
    }
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(2 * (LARGE + 30));
  }
}
