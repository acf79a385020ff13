package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.server.statement.IngestMode;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Keys in loads that are far larger than the node's memory, and so have many segments.
class KeysTest extends NodeFixture {
  private static final int ROWS = 1_200_000;

  /// A prime, so that each key comes back in other batches, buckets and segments.
  private static final int KEYS = 300_007;

  @BeforeEach
  void startSmall() {
    start(config -> config.withMemory(48 << 20).withWrites(UNMERGED));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "DISTRIBUTED BY HASH (k) BUCKETS 3",
        "DISTRIBUTED BY HASH (v) BUCKETS 3 ORDER BY (v)"
      })
  void theLastRowOfAKeyWinsAcrossALoadsSegments(String layout) {
    sql.update("CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT) " + layout);
    LongUnaryOperator deletes = row -> Hashes.ofLong(row) % 5 == 0 ? 1 : 0;
    Map<String, LongUnaryOperator> columns =
        Map.of("k", KeysTest::key, "v", row -> row, "__op", deletes);
    for (int rows : List.of(ROWS, ROWS / 2)) {
      assertThat(sql.ingest("t", IngestMode.APPEND, Sql.upload(rows, columns, () -> {})))
          .isEqualTo(rows);
      long[] last =
          LongStream.range(rows - KEYS, rows)
              .filter(row -> deletes.applyAsLong(row) == 0)
              .toArray();
      assertThat(sql.rows("SELECT count(*), count(DISTINCT k), sum(v) FROM t"))
          .containsExactly(last.length + "|" + last.length + "|" + LongStream.of(last).sum());
      assertThat(sql.number("SELECT v FROM t WHERE k = " + key(last[0]))).isEqualTo(last[0]);
    }
  }

  @Test
  void theGreatestSequenceWinsAcrossALoadsSegments() {
    sql.update(
        "CREATE TABLE t (k VARCHAR, v BIGINT, seq BIGINT) UNIQUE KEY (k) PROPERTIES ('function_column.sequence_col' = 'seq')");
    sql.update(
        "INSERT INTO t SELECT concat('a key too long for a view ', n %% %d), n, -(n DIV %d) FROM %s"
            .formatted(KEYS, 2 * KEYS, Sql.series(ROWS)));
    assertThat(sql.rows("SELECT count(*), min(v), max(v) FROM t"))
        .containsExactly(KEYS + "|" + KEYS + "|" + (2 * KEYS - 1));
  }

  @Test
  void largeLoadsAreAggregatedAndCompleted() {
    sql.update(
        "CREATE TABLE a (k BIGINT, n BIGINT SUM, v BIGINT REPLACE); CREATE TABLE p (k BIGINT PRIMARY KEY, n BIGINT, v BIGINT)");
    for (int load = 0; load < 2; load++) {
      sql.ingest(
          "a",
          IngestMode.APPEND,
          Sql.upload(ROWS, Map.of("k", KeysTest::key, "n", _ -> 1, "v", row -> row), () -> {}));
    }
    assertThat(sql.rows("SELECT count(*), sum(n), min(v) FROM a"))
        .containsExactly(KEYS + "|" + 2 * ROWS + "|" + (ROWS - KEYS));
    sql.update("INSERT INTO p SELECT * FROM a WHERE k % 2 = 0");
    sql.ingest(
        "p",
        IngestMode.APPEND,
        Sql.upload(ROWS, Map.of("k", KeysTest::key, "v", row -> -row), () -> {}));
    assertThat(
            sql.number(
                "SELECT count(*) FROM p JOIN a USING (k) WHERE p.v = -a.v AND p.n <=> if(k % 2 = 0, a.n, NULL)"))
        .isEqualTo(KEYS)
        .isEqualTo(sql.number("SELECT count(*) FROM p"));
  }

  @Test
  void aDeletionTooLargeForOneLogEntryIsStillOneStatement() {
    start(config -> config.withWrites(UNMERGED));
    sql.update(
        "CREATE TABLE t AS SELECT CAST(n % 3 AS TINYINT) AS n FROM " + Sql.series(40_000_000));
    assertThat(sql.update("DELETE FROM t WHERE n = 0")).isEqualTo(13_333_333);
    start(UNMERGED);
    assertThat(sql.rows("SELECT count(*), min(n) FROM t")).containsExactly("26666667|1");
  }

  @Test
  void aWideLookupReadsTheCopyOfItsRow() {
    String columns =
        IntStream.range(0, 40)
            .mapToObj(i -> "hash(n, %d) AS c%d".formatted(i, i))
            .collect(Collectors.joining(", "));
    start();
    sql.update(
        "CREATE TABLE t PRIMARY KEY (n) AS SELECT n, %s FROM %s"
            .formatted(columns, Sql.series(30_000)));
    String lookup = "SELECT * FROM t WHERE n = 12345";
    List<String> row = sql.rows(lookup);
    long byColumns = bytesRead(lookup);
    sql.update("ALTER TABLE t SET ('store_row_column' = 'true')");
    assertThat(sql.rows(lookup)).hasSize(1).isEqualTo(row);
    assertThat(bytesRead(lookup)).isLessThan(byColumns / 10);
  }

  private long bytesRead(String query) {
    return sql.rows("EXPLAIN ANALYZE " + query).stream()
        .filter(line -> line.contains("bytes read:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static long key(long row) {
    return row * 7919 % KEYS;
  }
}
