package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.server.node.Node;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.segment.SegmentOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What EXPLAIN and EXPLAIN ANALYZE say that a scan skipped.
class ExplainTest {
  private static final long EVENTS = 260_000;
  private static final String ONE_DAY = "event_time >= '2026-09-10' AND event_time < '2026-09-11'";

  private static Node node;
  private final SqlClient client = new SqlClient(node.openSession());

  @BeforeAll
  static void load(@TempDir Path folder) {
    node = Node.start(SqlClient.config(folder).withSegments(new SegmentOptions(1024)));
    SqlClient client = new SqlClient(node.openSession());
    client.run(
        """
        CREATE TABLE events
        PARTITION BY date_trunc('day', event_time) DISTRIBUTED BY HASH (user_id) BUCKETS 10
        AS SELECT TIMESTAMP '2026-09-01 00:00:00' + INTERVAL (n * 864 DIV 100) SECOND AS event_time,
                  n % 1000 AS user_id
        FROM generate_series(0, 259999) AS s (n)
        """);
    client.run(
        """
        CREATE TABLE orders (
          id BIGINT, rising BIGINT, scattered BIGINT, color VARCHAR, size INT, note VARCHAR,
          INDEX by_color (color) USING BITMAP, INDEX by_size (size) USING BITMAP)
        ORDER BY (id) PROPERTIES ('bloom_filter_columns' = 'scattered')
        """);
    client.run(
        """
        CREATE TABLE purchases (id BIGINT, user_id BIGINT, amount DECIMAL(10,2), day DATE)
        PRIMARY KEY (id, day) PARTITION BY date_trunc('day', day)
        DISTRIBUTED BY HASH (user_id) BUCKETS 8 ORDER BY (user_id)
        AS SELECT n, n * 7919 % 20011, n % 100, DATE '2026-09-24' + INTERVAL (n % 2) DAY
        FROM generate_series(1, 400000) AS s (n)
        """);
    for (int first : List.of(0, 100_000)) {
      client.run(
          """
          INSERT INTO orders
          SELECT n, n * 2, n * 7919 %% 200003, concat('color', n %% 50), n %% 47, md5(n)
          FROM generate_series(%d, %d) AS s (n)
          """
              .formatted(first, first + 99_999));
      client.flushAll();
    }
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void oneDayAndOneUserIsOneTablet() {
    String query = "SELECT * FROM events WHERE " + ONE_DAY + " AND user_id = 42";
    assertThat(lines("EXPLAIN " + query))
        .contains(
            "partitions=1/26, tablets=1/10",
            "PREDICATES: event_time >= '2026-09-10 00:00:00' AND event_time <= '2026-09-10"
                + " 23:59:59.999999' AND user_id = 42");
    assertThat(removed(query, PruningStep.PARTITIONS)).isEqualTo(EVENTS / 26 * 25);
    assertThat(removed(query, PruningStep.BUCKETS)).isBetween(8500L, 9500L);
  }

  @Test
  void oneUserIsOneTabletOfEachDay() {
    assertThat(lines("EXPLAIN SELECT * FROM events WHERE user_id = 42"))
        .contains("partitions=26/26, tablets=26/260");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date(event_time) = '2026-09-10'",
        "date_trunc('day', event_time) = '2026-09-10'",
        "event_time BETWEEN '2026-09-10 01:00:00' AND DATE '2026-09-10' + INTERVAL 2 HOUR"
      })
  void functionsOfThePartitionColumnPrune(String condition) {
    assertThat(lines("EXPLAIN SELECT count(*) FROM (SELECT * FROM events) e WHERE " + condition))
        .contains("partitions=1/26, tablets=10/10");
  }

  @ParameterizedTest
  @EnumSource
  void eachStepRemovesRowsUnlessItIsOff(PruningStep step) {
    String query =
        switch (step) {
          case PARTITIONS -> "SELECT sum(user_id) FROM events WHERE " + ONE_DAY;
          case BUCKETS -> "SELECT max(event_time) FROM events WHERE user_id IN (1, 2)";
          case SEGMENT_ZONE_MAPS -> "SELECT max(event_time) FROM events WHERE user_id > 998";
          case PREFIX_INDEX -> "SELECT sum(rising) FROM orders WHERE id BETWEEN 500 AND 600";
          case KEY_INDEX -> "SELECT user_id FROM purchases WHERE id = 777 AND day = '2026-09-25'";
          case PAGE_ZONE_MAPS -> "SELECT sum(id) FROM orders WHERE rising < 1000";
          case BITMAP_INDEXES -> "SELECT sum(id) FROM orders WHERE color = 'color7'";
          case BLOOM_FILTERS -> "SELECT id FROM orders WHERE scattered = 79190";
          case RUNTIME_FILTERS -> "SELECT id FROM orders ORDER BY rising DESC LIMIT 3";
        };
    List<String> answer = lines(query);
    assertThat(removed(query, step)).isPositive();

    client.run("SET enable_pruning_by_" + step + " = false");
    assertThat(removed(query, step)).isZero();
    assertThat(lines(query)).isNotEmpty().isEqualTo(answer);
  }

  @Test
  void oneUsersPurchasesOfADayAreAFewPagesOfOneTablet() {
    String query = "SELECT sum(amount) FROM purchases WHERE day = '2026-09-25' AND user_id = 12345";
    assertThat(lines("EXPLAIN " + query)).contains("partitions=1/2, tablets=1/8");
    assertThat(counter(query, TableScan.ROWS_READ)).isBetween(9L, 11L);
    assertThat(counter(query, TableScan.BYTES_READ)).isLessThan(4 * 1024 * Long.BYTES);
  }

  @Test
  void twoBitmapIndexesCombine() {
    String query = "SELECT note FROM orders WHERE color = 'color7' AND size = 7";
    long matches = LongStream.range(0, 200_000).filter(n -> n % 50 == 7 && n % 47 == 7).count();
    assertThat(lines(query)).hasSize((int) matches);
    assertThat(removed(query, PruningStep.BITMAP_INDEXES)).isEqualTo(200_000 - matches);
    assertThat(counter(query, TableScan.ROWS_READ)).isEqualTo(matches);
  }

  @Test
  void aUniqueLeadingSortColumnReadsOneRow() {
    assertThat(counter("SELECT * FROM orders WHERE id = 123456", TableScan.ROWS_READ)).isOne();
  }

  @Test
  void twoColumnsAreFewerBytesThanAll() {
    assertThat(counter("SELECT scattered, size FROM orders ORDER BY 1", TableScan.BYTES_READ))
        .isPositive()
        .isLessThan(counter("SELECT * FROM orders ORDER BY scattered", TableScan.BYTES_READ) / 2);
  }

  @Test
  void countsAndExtremesComeFromMetadata() {
    String query = "SELECT count(*), min(rising), max(size) FROM orders";
    assertThat(lines(query)).containsExactly("200000|0|46");
    assertThat(counter(query, TableScan.ROWS_READ)).isZero();
  }

  @Test
  void partitionsAreListedWithTheirRows() {
    assertThat(lines("SHOW PARTITIONS FROM events"))
        .hasSize(26)
        .allMatch(line -> line.endsWith("|10000"))
        .first()
        .asString()
        .contains(
            "|p20260901|2|",
            "|event_time|[('2026-09-01 00:00:00'), ('2026-09-02 00:00:00'))|user_id|10|");
  }

  @Test
  void aFailedWriteLeavesNoPartition() {
    String insert =
        """
        INSERT INTO events
        SELECT '2026-10-01', CAST(if(n < 500000, '1', 'x') AS INT) FROM generate_series(1, 500000) s (n)
        """;
    assertThatThrownBy(() -> client.run(insert)).hasMessageContaining("'x'");
    assertThat(lines("SHOW PARTITIONS FROM events")).hasSize(26);
  }

  @Test
  void theManualShowsARealPlan() throws IOException {
    client.run("CREATE DATABASE shop");
    client.run("USE shop");
    client.run(
        """
        CREATE TABLE orders (ordered_at DATETIME, user_id BIGINT, amount DECIMAL(10,2))
        PARTITION BY date_trunc('day', ordered_at) DISTRIBUTED BY HASH (user_id) BUCKETS 4
        """);
    client.run("INSERT INTO orders VALUES ('2026-09-24', 7, 1), ('2026-09-25', 7, 1)");
    String explain =
        "EXPLAIN SELECT sum(amount) FROM orders WHERE date(ordered_at) = '2026-09-25' AND user_id = 7";
    assertThat(Files.readString(Path.of(System.getProperty("sheaf.root"), "docs/sql.md")))
        .contains(explain, String.join("\n", client.run(explain).lines()));
  }

  private long removed(String query, PruningStep step) {
    return counter(query, step.counterName());
  }

  private long counter(String query, String name) {
    String line =
        lines("EXPLAIN ANALYZE " + query).stream()
            .filter(each -> each.startsWith(name + ": "))
            .collect(MoreCollectors.onlyElement());
    return Long.parseLong(line.substring(name.length() + 2));
  }

  private List<String> lines(String sql) {
    return client.run(sql).lines().stream().map(String::strip).toList();
  }
}
