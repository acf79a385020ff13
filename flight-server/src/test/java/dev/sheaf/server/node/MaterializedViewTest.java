package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.server.write.WriteOptions;
import dev.sheaf.store.segment.SegmentOptions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// `-Dsheaf.view.seeds=500` runs more random histories.
class MaterializedViewTest extends NodeFixture {
  private static final String SALES =
      """
      CREATE TABLE sales (day INT, id INT, shop INT, amount INT) PRIMARY KEY (day, id) PARTITION BY (day);
      INSERT INTO sales SELECT n %% 4, n, n %% 10, n %% 7 FROM %s
      """
          .formatted(Sql.series(4000));
  private static final String TOTALS = "SELECT shop, sum(amount) AS total FROM sales GROUP BY shop";

  private static final String STATES =
      "SELECT table_name, state, stale_partitions FROM information_schema.materialized_views";

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("sheaf.view.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void viewsAndTheCacheChangeNoAnswer(int seed) {
    Random random = new Random(seed);
    new ViewHistory(seed)
        .run(
            () -> {
              start(
                  config ->
                      config
                          .withSegments(new SegmentOptions(random.nextBoolean() ? 2 : 1024))
                          .withWrites(
                              new WriteOptions(
                                  random.nextInt(3) == 0 ? 0 : 1 << 20,
                                  1 << 24,
                                  random.nextBoolean() ? Duration.ZERO : Duration.ofDays(1),
                                  random.nextBoolean())));
              return node;
            },
            "max_threads = 0");
  }

  @Test
  void aSynchronousViewIsFreshAfterEachWriteAndAfterARestart() {
    start();
    sql.update(
        SALES
            + "; CREATE MATERIALIZED VIEW totals AS "
            + TOTALS
            + "; CREATE MATERIALIZED VIEW peaks AS SELECT shop, max(amount) AS peak FROM sales GROUP BY shop");
    for (String write :
        List.of(
            "INSERT INTO sales VALUES (9, 1, 1, 1)",
            "INSERT INTO sales VALUES (1, 1, 2, 50)",
            "DELETE FROM sales WHERE id = 7",
            "UPDATE sales SET amount = 0 WHERE shop = 3",
            "TRUNCATE TABLE sales PARTITION (p2)",
            "ALTER TABLE sales ADD COLUMN note VARCHAR")) {
      sql.update(write);
      assertThat(states()).as(write).containsExactly("peaks|FRESH|0", "totals|FRESH|0");
    }
    start();
    assertThat(notes(TOTALS)).containsExactly("MATERIALIZED VIEW main.totals is used");
    sql.update("SET enable_materialized_view_rewrite = false");
    assertThat(sql.rows("EXPLAIN " + TOTALS)).noneMatch(line -> line.contains("main.totals"));
  }

  @Test
  void aViewIsBuiltWhileItsTableIsWritten() {
    start();
    sql.update(SALES);
    together(
        4,
        (own, thread) -> {
          Random random = new Random(thread);
          for (int round = 0; round < 60; round++) {
            int id = random.nextInt(5000);
            if (thread > 0) {
              own.update(
                  random.nextInt(4) == 0
                      ? "DELETE FROM sales WHERE id = " + id
                      : "INSERT INTO sales VALUES (%d, %d, %d, 3)"
                          .formatted(id % 4, id, random.nextInt(12)));
            } else if (round % 4 == 0) {
              own.update(
                  "DROP MATERIALIZED VIEW IF EXISTS totals; CREATE MATERIALIZED VIEW totals AS "
                      + TOTALS);
            } else {
              own.update("REFRESH MATERIALIZED VIEW totals FORCE");
            }
            assertThat(
                    own.rows(
                        "(%s) EXCEPT (SELECT shop, sum(amount) FROM sales WHERE id > 0 OR id <= 0 GROUP BY shop)"
                            .formatted(TOTALS)))
                .isEmpty();
          }
        });
    awaitStates("totals|FRESH|0");
  }

  @Test
  void aRefreshReadsOnlyWhatChangedAndAQueryTheRest() {
    start();
    sql.update(
        SALES
            + "; CREATE MATERIALIZED VIEW totals REFRESH MANUAL AS "
            + TOTALS
            + "; INSERT INTO sales VALUES (1, 1, 1, 100)");
    assertThat(states()).containsExactly("totals|STALE|1");
    assertThat(notes(TOTALS))
        .containsExactly(
            "MATERIALIZED VIEW main.totals is used, but not for 1 of 4 partitions, which are stale");
    assertThat(notes("SELECT sum(amount) FROM sales WHERE day = 1"))
        .containsExactly("MATERIALIZED VIEW main.totals is not used: it is stale");
    assertThat(notes("SELECT sum(amount) FROM sales WHERE day = 2"))
        .containsExactly("MATERIALIZED VIEW main.totals is used");
    assertThat(notes("SELECT sum(id) FROM sales"))
        .containsExactly("MATERIALIZED VIEW main.totals is not used: it lacks id");
    sql.update("SET enable_sql_cache = true");
    String unchanged = "SELECT sum(amount) FROM sales WHERE day = 2";
    var _ = sql.rows(unchanged);
    sql.update("REFRESH MATERIALIZED VIEW totals");
    assertThat(states()).containsExactly("totals|FRESH|0");
    assertThat(sql.rows("EXPLAIN ANALYZE " + unchanged))
        .as("That slice was not written again")
        .contains("SQL cache: hit");
  }

  @Test
  void viewsAreRefreshedOnChangeAndOnSchedule() {
    start();
    sql.update(
        SALES
            + "; CREATE MATERIALIZED VIEW eager REFRESH ASYNC AS "
            + TOTALS
            + "; CREATE MATERIALIZED VIEW hourly REFRESH ASYNC EVERY (INTERVAL 1 HOUR) AS "
            + TOTALS
            + "; DELETE FROM sales WHERE id = 1");
    awaitStates("eager|FRESH|0", "hourly|STALE|1");
    clock.advance(Duration.ofHours(1));
    awaitStates("eager|FRESH|0", "hourly|FRESH|0");
  }

  @Test
  void theLastErrorIsShownUntilARefreshSucceeds() {
    start();
    sql.update(
        "CREATE TABLE t (text VARCHAR); CREATE MATERIALIZED VIEW m REFRESH MANUAL AS SELECT sum(CAST(text AS INT)) AS total FROM t; INSERT INTO t VALUES ('seven')");
    String error = "SELECT last_refresh_error_message FROM information_schema.materialized_views";
    assertThatThrownBy(() -> sql.update("REFRESH MATERIALIZED VIEW m"))
        .hasMessageContaining("seven");
    assertThat(sql.rows(error).getFirst()).contains("seven");
    sql.update("UPDATE t SET text = '7'; REFRESH MATERIALIZED VIEW m");
    assertThat(sql.rows(error)).containsExactly("NULL");
    sql.update("DROP TABLE t");
    assertThat(states()).containsExactly("m|INACTIVE|NULL");
    assertThat(sql.rows(error).getFirst()).contains("There is no table main.t");
  }

  @Test
  void smallWritesAndDroppedPartitionsDoNotMakeAViewGrow() {
    start();
    sql.update(SALES + "; CREATE MATERIALIZED VIEW totals AS " + TOTALS);
    for (int id = 0; id < 150; id++) {
      sql.update("INSERT INTO sales VALUES (1, %d, 1, 1)".formatted(4 * id + 1));
    }
    sql.update("ALTER TABLE sales DROP PARTITION p2 FORCE");
    clock.advance(Duration.ofMinutes(1));
    await("SELECT table_rows FROM information_schema.materialized_views", "15");
  }

  @Test
  void theCacheKeepsNothingThatMayChangeByItselfAndStaysInTheBudget() {
    start(config -> config.withMemory(64 << 20));
    sql.update(SALES + "; SET enable_sql_cache = true");
    for (String query :
        List.of(
            "SELECT rand() FROM sales",
            "SELECT array_map(x -> x + rand(), [id]) FROM sales",
            "SELECT count(*) FROM sales, information_schema.tables")) {
      var _ = sql.rows(query);
      assertThat(sql.rows("EXPLAIN ANALYZE " + query))
          .as(query)
          .anyMatch(line -> line.startsWith("SQL cache: not used"));
    }
    for (String shortcuts : List.of("true", "false")) {
      sql.update("SET enable_shortcuts = " + shortcuts);
      List<String> before = sql.rows("SELECT max(id), now() FROM sales");
      clock.advance(Duration.ofDays(1));
      assertThat(sql.rows("SELECT max(id), now() FROM sales")).isNotEqualTo(before);
    }
    long committed = node.budget().committed();
    for (int query = 0; query < 150; query++) {
      var _ = sql.rows("SELECT CAST(id + %d AS DOUBLE), amount / 3 FROM sales".formatted(query));
    }
    assertThat(node.budget().committed() - committed).isBetween(2L << 20, 4L << 20);
    node.budget().reserve(62 << 20);
    assertThat(node.budget().committed()).isLessThanOrEqualTo(64 << 20);
    node.budget().unreserve(62 << 20);
  }

  private List<String> notes(String query) {
    return sql.rows("EXPLAIN " + query).stream()
        .filter(line -> line.startsWith("MATERIALIZED VIEW"))
        .toList();
  }

  private List<String> states() {
    return sql.rows(STATES);
  }

  private void awaitStates(String... expected) {
    await(STATES, expected);
  }

  /// The class's timeout ends the wait.
  private void await(String query, String... expected) {
    while (!sql.rows(query).equals(List.of(expected))) {
      assertThat(Thread.currentThread().isInterrupted())
          .as("%s gives %s", query, sql.rows(query))
          .isFalse();
      LockSupport.parkNanos(20_000_000);
    }
  }
}
