package dev.sheaf.server.node;

import static dev.sheaf.server.Folders.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.server.write.WriteOptions;
import dev.sheaf.store.segment.SegmentOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest extends NodeFixture {
  private static final WriteOptions LARGE_WRITES = new WriteOptions(0, 0, Duration.ofDays(1), true);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tenWritesEndAsOneRowsetAndReadAsOneWriteDoes(boolean large) {
    start(large ? LARGE_WRITES : WriteOptions.DEFAULT);
    sql.update(
        "CREATE TABLE one (n INT); CREATE TABLE ten (n INT); INSERT INTO one SELECT n FROM "
            + Sql.series(10));
    IntStream.rangeClosed(1, 10).forEach(n -> sql.update("INSERT INTO ten VALUES (" + n + ")"));

    String state = large ? " VISIBLE" : " BUFFERED";
    await(() -> sql.rowsets("ten").equals(List.of("[2-11]" + state)));
    assertThat(sql.rowsets("one")).containsExactly("[2-2]" + state);
    assertThat(
            sql.rows("SHOW TABLETS FROM one WHERE (Version, VersionCount, RowCount) = (2, 1, 10)"))
        .hasSize(1);
    assertThat(
            sql.rows("SHOW TABLETS FROM ten WHERE (Version, VersionCount, RowCount) = (11, 1, 10)"))
        .hasSize(1);
    assertThat(sql.rows("SELECT * FROM ten")).isEqualTo(sql.rows("SELECT * FROM one"));
  }

  @Test
  void mergedRowsetsAreStaleForAsLongAsAReaderNeedsThem() {
    start(UNMERGED);
    sql.update("CREATE TABLE t (n INT); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)");
    List<String> rows =
        sql.rows(
            "SELECT n FROM t",
            () -> {
              sql.update(
                  "DELETE FROM t WHERE n = 1; INSERT INTO t VALUES (3); ALTER TABLE t COMPACT");
              Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(600));
              assertThat(sql.rowsets("t"))
                  .containsExactly("[3-5] VISIBLE", "[2-2] STALE", "[3-3] STALE", "[5-5] STALE");
            });
    assertThat(rows).containsExactly("1", "2");
    await(() -> sql.rowsets("t").size() == 1 && files() == 1);
  }

  @Test
  void aCumulativeCompactionLeavesALargerBase() {
    start(UNMERGED);
    sql.update("CREATE TABLE t AS SELECT hash(n) AS n FROM " + Sql.series(200_000));
    sql.update(
        "INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); ALTER TABLE t CUMULATIVE COMPACT");
    assertThat(sql.rowsets("t")).startsWith("[2-2] VISIBLE", "[3-4] VISIBLE");
    sql.update("ALTER TABLE t BASE COMPACT");
    await(() -> sql.rowsets("t").equals(List.of("[2-4] VISIBLE")));
  }

  @Test
  void deletedRowsAndDroppedColumnsGiveTheirSpaceBack() {
    start();
    sql.update("CREATE TABLE t AS SELECT n, md5(n) AS text FROM " + Sql.series(100_000));
    long whole = size();
    sql.update("DELETE FROM t WHERE n % 2 = 0");
    await(() -> size() < whole * 0.6);
    sql.update("ALTER TABLE t DROP COLUMN text; ALTER TABLE t COMPACT");
    assertThat(size()).isLessThan(whole / 20);
    assertThat(sql.rows("SELECT count(*), max(n) FROM t")).containsExactly("50000|99999");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ORDER BY (scattered)",
        "ORDER BY (few)",
        "PRIMARY KEY (n) ORDER BY (few, text)",
        ""
      })
  void aTabletManyTimesTheMemoryIsMerged(String order) {
    start(config -> config.withMemory(40 << 20).withWrites(UNMERGED));
    sql.update("CREATE TABLE t (n BIGINT, scattered BIGINT, few INT, text VARCHAR) " + order);
    for (int write = 0; write < 3; write++) {
      sql.update(
          "INSERT INTO t SELECT 3 * n + %d, hash(n), n %% 3, md5(n) FROM %s"
              .formatted(write, Sql.series(250_000)));
    }
    String totals =
        "SELECT count(*), sum(n), bit_xor(hash(n, scattered, few, text)) FROM t WHERE n % 5 > 0";
    List<String> before = sql.rows(totals);
    clock.onceBeforeRegistration(() -> sql.update("DELETE FROM t WHERE n % 5 = 0"));
    sql.update("ALTER TABLE t COMPACT");
    assertThat(sql.rowsets("t")).startsWith("[2-4] VISIBLE");
    assertThat(sql.rows(totals)).isEqualTo(before);
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(600_000);
    if (order.contains("scattered")) {
      // One thread reads the segments in turn.
      start(config -> config.withThreads(1).withWrites(UNMERGED));
      String falls =
          "SELECT count(*) FROM (SELECT scattered - 0.0 - lag(scattered) OVER () AS step FROM t) AS s WHERE step < 0";
      assertThat(sql.number(falls)).as("rows out of order across the segments").isZero();
    }
  }

  @Test
  void writersAreNeverRefusedHoweverFarCompactionLags() {
    start(UNMERGED);
    sql.update("CREATE TABLE t (n INT)");
    together(
        8,
        (own, _) ->
            IntStream.range(0, 15).forEach(n -> own.update("INSERT INTO t VALUES (" + n + ")")));
    assertThat(sql.rowsets("t")).hasSize(120);
    start(LARGE_WRITES);
    await(() -> sql.rowsets("t").equals(List.of("[2-121] VISIBLE")));
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(120);
  }

  @Test
  void aNewIndexBloomFilterOrSortKeyCoversTheRowsThatAreThere() {
    start(config -> config.withSegments(new SegmentOptions(1024)));
    sql.update(
        "CREATE TABLE t AS SELECT n % 50 AS few, hash(n) AS many, n * 7919 % 100003 AS next FROM "
            + Sql.series(100_000));
    sql.update("INSERT INTO t VALUES (7, 0, 0)");
    Map<String, String> cases =
        ImmutableMap.of(
            "CREATE INDEX i ON t (few)", "bitmap indexes: WHERE few = 7",
            "ALTER TABLE t SET ('bloom_filter_columns' = 'many')", "bloom filters: WHERE many = 5",
            "ALTER TABLE t ORDER BY (next)", "prefix index: WHERE next = 5",
            "ALTER TABLE t DISTRIBUTED BY HASH (many) BUCKETS 16", "buckets: WHERE many = 5");
    cases.forEach(
        (statement, test) -> {
          List<String> parts = Splitter.on(": ").splitToList(test);
          assertThat(removed(parts.getFirst(), parts.getLast())).as("before " + statement).isZero();
          sql.update(statement);
          assertThat(removed(parts.getFirst(), parts.getLast()))
              .as(statement)
              .isGreaterThan(80_000);
        });
  }

  private long removed(String step, String clause) {
    String line =
        sql.rows("EXPLAIN ANALYZE SELECT * FROM t " + clause).stream()
            .filter(each -> each.contains("removed by " + step))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", ""));
  }

  private long size() {
    return sql.number("SELECT data_length FROM information_schema.tables WHERE table_name = 't'");
  }
}
