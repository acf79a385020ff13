package dev.sheaf.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.Sql;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Four partitions of 250,000 rows in segments, and one more row that is not flushed.
@Timeout(120)
class QueryEngineTest {
  private static final long ROWS = 1_000_001;
  private static final Pattern COUNTER = Pattern.compile("[ |]*([a-z ]+): (\\d+)");

  @TempDir private static Path folder;
  private static Node node;

  private final Sql sql = new Sql(node);

  @BeforeAll
  static void load() {
    node = Node.start(Sql.config(folder));
    new Sql(node)
        .update(
            """
            CREATE TABLE visits (id BIGINT, shift INT, visitor INT, page VARCHAR)
            PARTITION BY (shift) DISTRIBUTED BY HASH(visitor) BUCKETS 2 ORDER BY (id);
            INSERT INTO visits
            SELECT n, n DIV 250000, n % 1000, concat('/a/long/path/', n * 7919 % 100003)
            FROM generate_series(0, 999999) AS numbers(n);
            INSERT INTO visits VALUES (1000000, 3, 0, NULL)
            """);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void everyOperatorReportsItsRowsAndTime() {
    List<String> lines =
        sql.rows(
            """
            EXPLAIN ANALYZE SELECT visitor, count(*) FROM visits WHERE id % 2 = 0
            GROUP BY 1 ORDER BY 2 DESC LIMIT 3
            """);

    List<Long> rows = counters(lines, "rows returned");
    assertThat(rows).startsWith(3L).containsSubsequence(500L, 500_001L).endsWith(ROWS);
    assertThat(lines)
        .filteredOn(line -> line.matches(" +time: \\d+\\.\\d{3} ms"))
        .hasSameSizeAs(rows);
    assertThat(lines.get(lines.size() - 2)).matches("total time: \\d+\\.\\d{3} ms");
    assertThat(lines.getLast()).matches("peak memory: [1-9]\\d* bytes");
  }

  @Test
  void theStepsOfAScanAccountForEveryRowOfTheTable() {
    List<String> lines =
        sql.rows(
            "EXPLAIN ANALYZE SELECT page FROM visits WHERE shift = 1 AND visitor = 7 AND id < 300000");

    long removed = counters(lines, "rows removed by .*").stream().mapToLong(count -> count).sum();
    assertThat(counters(lines, "rows in table")).containsExactly(ROWS);
    assertThat(counters(lines, "rows removed by partitions")).containsExactly(750_001L);
    assertThat(counters(lines, "rows removed by buckets").getFirst()).isBetween(100_000L, 150_000L);
    assertThat(counters(lines, "rows returned")).containsOnly(50L);
    assertThat(removed).isEqualTo(ROWS - 50);
  }

  @ParameterizedTest
  @CsvSource({
    "partitions, WHERE shift = 1",
    "buckets, WHERE visitor = 7",
    "segment zone maps, WHERE id < 1000",
    "prefix index, WHERE id = 1000",
    "runtime filters, ORDER BY id DESC LIMIT 5"
  })
  void aPruningStepObeysItsSetting(String step, String clause) {
    String query = "EXPLAIN ANALYZE SELECT page FROM visits " + clause;
    assertThat(counters(sql.rows(query), "rows removed by " + step).getFirst()).isPositive();

    sql.update("SET enable_pruning_by_" + step.replace(' ', '_') + " = false");

    assertThat(counters(sql.rows(query), "rows removed by " + step)).containsExactly(0L);
  }

  @Test
  void aLimitStopsTheScan() {
    List<String> lines = sql.rows("EXPLAIN ANALYZE SELECT page FROM visits LIMIT 5 OFFSET 5");

    assertThat(counters(lines, "rows returned").getFirst()).isEqualTo(5);
    assertThat(counters(lines, "rows read").getFirst()).isBetween(10L, 2L * Batch.MAX_ROWS);
  }

  @Test
  void aTopNOfTheSortKeyReadsLittleOfTheTable() {
    String query = "SELECT id FROM visits ORDER BY id DESC LIMIT 2 OFFSET 1";

    assertThat(sql.rows(query)).containsExactly("999999", "999998");
    assertThat(counters(sql.rows("EXPLAIN ANALYZE " + query), "rows read").getFirst())
        .isLessThan(ROWS / 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"max_threads = 1", "max_threads = 0", "enable_shortcuts = false"})
  void aDeepPageOfASortByLongStringsIsExact(String setting) {
    Comparator<Long> byPage = Comparator.comparing(id -> Long.toString(id * 7919 % 100_003));
    List<String> expected =
        LongStream.range(0, 200_000)
            .boxed()
            .sorted(byPage.reversed().thenComparing(Comparator.naturalOrder()))
            .skip(150_000)
            .limit(100)
            .map(String::valueOf)
            .toList();
    sql.update("SET " + setting);

    assertThat(
            sql.rows(
                "SELECT id FROM visits WHERE id < 200000 ORDER BY page DESC, id LIMIT 100 OFFSET 150000"))
        .isEqualTo(expected);
  }

  @Test
  void aSortPastTheBudgetSpillsAndGivesItsMemoryBack() {
    long before = node.budget().used();
    long rows = node.budget().limit() / 20;

    List<String> lines =
        sql.rows(
            "EXPLAIN ANALYZE SELECT hash(n), hash(-n), hash(n + 1) FROM generate_series(1, %d) AS t(n) ORDER BY 1"
                .formatted(rows));

    assertThat(counters(lines, "rows returned")).containsOnly(rows);
    assertThat(counters(lines, "spilled bytes").getFirst()).isPositive();
    assertThat(node.budget().used()).isLessThanOrEqualTo(before);
  }

  @Test
  void aSharedTableRunsOnceAndReportsWhatItSpilled() {
    sql.update("SET query_mem_limit = 1");
    List<String> lines =
        sql.rows(
            """
            EXPLAIN ANALYZE WITH some_visits AS (SELECT DISTINCT id, page FROM visits WHERE id < 20000)
            SELECT * FROM some_visits UNION ALL SELECT * FROM some_visits
            """);

    assertThat(counters(lines, "rows in table")).containsExactly(ROWS);
    assertThat(counters(lines, "rows returned"))
        .containsOnly(40_000L, 20_000L)
        .endsWith(40_000L, 20_000L, 20_000L);
    assertThat(counters(lines, "spilled bytes").getFirst()).isGreaterThan(20_000 * 16);
  }

  @Test
  void aRecursionReportsTheRowsOfAllItsRounds() {
    List<String> lines =
        sql.rows(
            """
            EXPLAIN ANALYZE WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 50)
            SELECT * FROM c
            """);

    assertThat(counters(lines, "rounds")).containsExactly(49L);
    assertThat(counters(lines, "rows returned")).startsWith(50L).endsWith(49L, 50L);
  }

  @Test
  void anOperatorsMemoryGoesBackBeforeTheStatementEnds() {
    String rows = "SELECT n FROM generate_series(1, 300000) AS t(n)";
    long peakOfThree = 0;
    for (int depth = 1; depth <= 12; depth++) {
      rows = "SELECT row_number() OVER (ORDER BY hash(n)) AS n FROM (" + rows + ") AS t";
      peakOfThree = depth == 3 ? peakMemory(rows) : peakOfThree;
    }

    assertThat(peakMemory(rows)).isLessThan(2 * peakOfThree);
  }

  @Test
  void aUnionOfThousandsOfSmallQueriesKeepsTheirOrder() {
    String query =
        IntStream.range(0, 2000)
            .mapToObj(i -> "SELECT count(*) FROM generate_series(1, %d)".formatted(i))
            .collect(Collectors.joining(" UNION ALL "));

    assertThat(sql.rows(query))
        .isEqualTo(IntStream.range(0, 2000).mapToObj(String::valueOf).toList());
  }

  private long peakMemory(String query) {
    return Long.parseLong(sql.rows("EXPLAIN ANALYZE " + query).getLast().replaceAll("\\D", ""));
  }

  /// The values of the counters whose names match, from the top of the plan down.
  private static List<Long> counters(List<String> lines, String name) {
    return lines.stream()
        .map(COUNTER::matcher)
        .filter(line -> line.matches() && line.group(1).matches(name))
        .map(line -> Long.valueOf(line.group(2)))
        .toList();
  }
}
