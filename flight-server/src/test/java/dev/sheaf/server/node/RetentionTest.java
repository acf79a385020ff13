package dev.sheaf.server.node;

import static dev.sheaf.server.Folders.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What comes and goes with time.
class RetentionTest extends NodeFixture {
  @BeforeEach
  void startOnAWednesday() {
    clock.advance(Duration.between(Instant.now(), Instant.parse("2040-02-15T10:30:00Z")));
    start(UNMERGED);
  }

  @Test
  void whatIsDroppedCanBeRecoveredForADay() {
    sql.update(
        """
        CREATE TABLE t (n INT) PARTITION BY (n) AS VALUES (1), (2), (3);
        CREATE TABLE gone AS SELECT 1; CREATE TABLE forced AS SELECT 1;
        CREATE DATABASE shop; CREATE TABLE shop.t AS SELECT 1;
        ALTER TABLE t DROP PARTITIONS (p1, p2); DROP TABLE gone; DROP DATABASE shop; DROP TABLE forced FORCE
        """);
    await(() -> files() == 5);
    clock.advance(Duration.ofHours(23));
    start(UNMERGED);
    assertThat(sql.rows("SHOW CATALOG RECYCLE BIN")).hasSize(4);
    sql.update("RECOVER PARTITION p1 FROM t");
    clock.advance(Duration.ofHours(2));
    await(() -> files() == 2);
    assertThat(sql.rows("SELECT n FROM t")).containsExactly("1", "3");
    assertThatThrownBy(() -> sql.update("RECOVER TABLE gone"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_FOUND);
  }

  @Test
  void thePastCanBeReadWithinTheRetentionAndThenGivesUpItsFiles() {
    String beforeTable = clock.mark();
    sql.update(
        "CREATE TABLE t (k INT PRIMARY KEY, v INT) PROPERTIES ('history_retention' = '4 HOUR')");
    List<String> marks = new ArrayList<>();
    for (int hour = 0; hour < 4; hour++) {
      sql.update(
          "INSERT INTO t (k, v) VALUES (1, %d); ALTER TABLE t ADD COLUMN c%d INT DEFAULT %d"
              .formatted(hour, hour, hour));
      marks.add(clock.mark());
      clock.advance(Duration.ofMinutes(70));
    }
    sql.update("TRUNCATE TABLE t; ALTER TABLE t RENAME renamed");
    await(() -> files() > 4);
    start(UNMERGED);

    assertThat(asOf(marks.get(1))).containsExactly("1|1|0|1");
    assertThat(asOf(marks.get(3))).containsExactly("1|3|0|1|2|3");
    assertThat(asOf("now() - INTERVAL 1 MINUTE")).hasSize(1);
    for (String time : List.of(beforeTable, marks.getFirst())) {
      assertThatThrownBy(() -> asOf(time)).hasMessageContaining("goes back only to");
    }
    assertThatThrownBy(() -> asOf("now() + INTERVAL 1 HOUR")).hasMessageContaining("has passed");
    clock.advance(Duration.ofHours(5));
    await(() -> files() == 0);
    assertThat(asOf("now() - INTERVAL 3 HOUR")).isEmpty();
    sql.update("ALTER TABLE renamed SET ('history_retention' = '0 DAY')");
    assertThatThrownBy(() -> asOf("now()")).hasMessageContaining("keeps no history");
  }

  @Test
  void dynamicPartitionsFollowTheClock() {
    sql.update(
        """
        CREATE TABLE t (day DATE) PARTITION BY RANGE (day) (PARTITION old VALUES LESS THAN ('2040-02-14'))
        PROPERTIES ("dynamic_partition.enable" = "true", "dynamic_partition.time_unit" = "DAY",
          "dynamic_partition.start" = "-2", "dynamic_partition.end" = "1", "dynamic_partition.prefix" = "d",
          "dynamic_partition.buckets" = "3", "dynamic_partition.create_history_partition" = "true")
        """);
    assertThat(partitions()).containsExactly("old", "d20400214", "d20400215", "d20400216");
    clock.advance(Duration.ofDays(2));
    await(() -> partitions().equals(List.of("d20400215", "d20400216", "d20400217", "d20400218")));
    assertThat(sql.rows("SHOW PARTITIONS FROM t WHERE Buckets = 3")).hasSize(4);
    sql.update(
        "ALTER TABLE t SET ('dynamic_partition.enable' = 'false'); RECOVER PARTITION old FROM t");
    assertThat(partitions()).startsWith("old", "d20400215");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WEEK  | start_day_of_week  | 3          | p2040_08 | [('2040-02-15 00:00:00'), ('2040-02-22 00:00:00'))
          MONTH | start_day_of_month | 20         | p204001  | [('2040-01-20 00:00:00'), ('2040-02-20 00:00:00'))
          HOUR  | time_zone          | Asia/Tokyo | p2040021519 | [('2040-02-15 19:00:00'), ('2040-02-15 20:00:00'))
          YEAR  | start              | -1         | p2040    | [('2040-01-01 00:00:00'), ('2041-01-01 00:00:00'))
          """)
  void aDynamicPartitionHasThePeersNameAndRange(
      String unit, String key, String value, String name, String range) {
    sql.update(
        """
        CREATE TABLE t (at DATETIME) PARTITION BY RANGE (at) ()
        PROPERTIES ('dynamic_partition.time_unit' = '%s', 'dynamic_partition.end' = '0', 'dynamic_partition.%s' = '%s')
        """
            .formatted(unit, key, value));
    assertThat(
            sql.rows(
                "SELECT partition_name, partition_description FROM information_schema.partitions"))
        .containsExactly(name + "|" + range);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'partition_ttl' = '1 DAY'", "'partition_live_number' = '2'"})
  void oldPartitionsExpire(String property) {
    sql.update(
        "CREATE TABLE t (day DATE) PARTITION BY date_trunc('day', day) PROPERTIES ("
            + property
            + ")");
    sql.update(
        "INSERT INTO t SELECT DATE '2040-02-11' + INTERVAL n DAY FROM "
            + Sql.series(6)
            + " UNION ALL SELECT NULL");
    clock.advance(Duration.ofMinutes(1));
    await(
        () ->
            partitions()
                .equals(List.of("p_null", "p20400214", "p20400215", "p20400216", "p20400217")));
  }

  private List<String> asOf(String time) {
    return sql.rows("SELECT * FROM renamed FOR TIMESTAMP AS OF " + time);
  }

  private List<String> partitions() {
    return sql.rows(
        "SELECT partition_name FROM information_schema.partitions ORDER BY partition_ordinal_position");
  }
}
