package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.planner.session.Rewrite;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Each rewrite shows in the plan, stays away when it is off, and declines where it would be wrong.
class RewritesTest {
  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTable() {
    catalog.create("CREATE TABLE t (a INT, b INT, s VARCHAR, at DATETIME, z TIMESTAMPTZ)");
    catalog.create("CREATE TABLE n (p STRUCT<x INT, y VARCHAR>, l ARRAY<INT>)");
    MadeUpStatistics.create(catalog, "big", 1_000_000, "k INT 1000 1 1000; v INT 100 1 100");
    MadeUpStatistics.create(catalog, "small", 1000, "id INT 1000 1 1000; name VARCHAR 1000");
  }

  private record Example(String query, String line) {}

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MATERIALIZED_VIEW_REWRITE")
  void showsUnlessItIsOff(Rewrite rewrite) {
    Example example =
        switch (rewrite) {
          case MATERIALIZED_VIEW_REWRITE ->
              throw new AssertionError("It needs a node that stores rows");
          case CONSTANT_FOLDING -> new Example("SELECT a + 2 * 3 FROM t", "PROJECT a + 6");
          case PREDICATE_PUSHDOWN ->
              new Example(
                  "SELECT a FROM (SELECT a FROM t GROUP BY a) d WHERE a > 1", "PREDICATES: a >= 2");
          case COLUMN_PRUNING -> new Example("SELECT s FROM t WHERE a + b > 0", "COLUMNS: a, b, s");
          case COMPARISON_UNWRAPPING ->
              new Example(
                  "SELECT a FROM t WHERE year(at) > 2025",
                  "PREDICATES: at >= '2026-01-01 00:00:00'");
          case SCAN_FILTERS ->
              new Example("SELECT a FROM t WHERE a = 3 OR a = 1", "PREDICATES: a IN (1, 3)");
          case TOP_N ->
              new Example("SELECT s FROM t ORDER BY a DESC LIMIT 2, 3", "TOP 5 BY a DESC");
          case SUMMARY_SCANS ->
              new Example(
                  "SELECT count(*), max(s) FROM t WHERE a = 1", "COLUMNS: count(*), max(s)");
          case CONDITION_SIMPLIFICATION ->
              new Example(
                  "SELECT s FROM t WHERE a < b AND b = 1 OR a < b AND b = 3", "PREDICATES: a < b");
          case PREDICATE_INFERENCE ->
              new Example("SELECT v FROM big, small WHERE k = id AND id < 9", "PREDICATES: k <= 8");
          case JOIN_SIMPLIFICATION ->
              new Example(
                  "SELECT v FROM big LEFT JOIN small ON k = id WHERE name > 'a'", "INNER JOIN");
          case JOIN_ELIMINATION ->
              new Example(
                  "SELECT v FROM big LEFT JOIN (SELECT DISTINCT id FROM small) d ON k = id",
                  "COLUMNS: v");
          case EMPTY_INPUT_REMOVAL ->
              new Example("SELECT v, id FROM big LEFT JOIN small ON false", "PROJECT v, NULL");
          case SHARED_TABLE_INLINING ->
              new Example(
                  "WITH w AS (SELECT * FROM t) SELECT s FROM w UNION ALL SELECT s FROM w WHERE a < b",
                  "COLUMNS: s");
          case JOIN_ORDERING ->
              new Example("SELECT v FROM small JOIN big ON id = k", "KEYS: k = id");
          case JOIN_FILTERS ->
              new Example(
                  "SELECT v FROM big JOIN small ON k = id AND name = 'a'",
                  "RUNTIME FILTER: #1 on k");
          case SEMI_JOIN_REDUCTION ->
              new Example(
                  "SELECT (SELECT v FROM big WHERE k = id) FROM small WHERE name = 'a'",
                  "LEFT SEMI JOIN");
          case AGGREGATE_PUSHDOWN ->
              new Example(
                  "SELECT name, max(v) FROM big JOIN small ON k = id GROUP BY name",
                  "AGGREGATE max(max(v))");
          case AGGREGATE_SHARING ->
              new Example(
                  "SELECT max(a) FROM t GROUP BY b UNION ALL SELECT max(a) FROM t GROUP BY b",
                  "WITH shared table 1");
          case LIMIT_PUSHDOWN ->
              new Example(
                  "SELECT * FROM big LEFT JOIN small ON k = id ORDER BY v LIMIT 3", "RIGHT JOIN");
          case WINDOW_MERGING ->
              new Example(
                  "SELECT r, sum(b) OVER (ORDER BY a) FROM (SELECT *, rank() OVER (ORDER BY a) r FROM t) d",
                  "WINDOW rank(), sum(b)");
          case WINDOW_TOTALS ->
              new Example("SELECT v, sum(v) OVER (PARTITION BY k) FROM big", "INNER JOIN");
          case WINDOW_LIMITS ->
              new Example(
                  "SELECT a FROM t QUALIFY rank() OVER (PARTITION BY b ORDER BY a) < 4",
                  "LIMIT: rank() <= 3");
          case COLUMN_PARTS ->
              new Example(
                  "SELECT p.y FROM n WHERE cardinality(l) > 1", "COLUMNS: p.y, cardinality(l)");
          case DEPENDENT_KEYS ->
              new Example("SELECT a - 1, count(*) FROM t GROUP BY a, a - 1", "GROUP BY: a");
          case SHIFTED_SUMS ->
              new Example("SELECT sum(a + 1), sum(a - 2) FROM t", "AGGREGATE sum(a), count(a)");
          case NARROW_AGGREGATES ->
              new Example("SELECT sum(CAST(a AS BIGINT)) FROM t", "AGGREGATE sum(a)");
        };
    assertThat(catalog.explain(example.query())).contains(example.line());
    catalog.set("enable_" + rewrite + " = false");
    assertThat(catalog.explain(example.query())).doesNotContain(example.line());
    catalog.set("enable_" + rewrite + " = DEFAULT, enable_shortcuts = false");
    assertThat(catalog.explain(example.query())).doesNotContain(example.line());
  }

  @Test
  void aFilterStaysAboveALimit() {
    assertThat(catalog.explain("SELECT * FROM (SELECT a FROM t LIMIT 3) d WHERE a = 1"))
        .containsExactly(
            "FRAGMENT 1",
            "FILTER",
            "PREDICATES: a = 1",
            "estimated rows: 1",
            "LIMIT 3",
            "GATHER from fragment 0",
            "FRAGMENT 0 (parallel)",
            "SCAN main.t",
            "COLUMNS: a",
            "partitions=1/1, tablets=1/1",
            "estimated rows: 100000");
  }

  @Test
  void aPatternLeavesTheFilterOnlyIfItsPrefixDecides() {
    assertThat(catalog.explain("SELECT a FROM t WHERE s LIKE 'ab%'"))
        .contains("PREDICATES: s >= 'ab' AND s < 'ac'")
        .doesNotContain("FILTER");
    assertThat(catalog.explain("SELECT a FROM t WHERE s LIKE 'ab%d'"))
        .contains("PREDICATES: s >= 'ab' AND s < 'ac'", "PREDICATES: s LIKE 'ab%d'");
  }

  @Test
  void aWallClockThatGoesBackIsNotUnwrapped() {
    String query = "SELECT a FROM t WHERE CAST(z AS DATETIME) > '2026-10-25 02:30:00'";
    assertThat(catalog.explain(query)).doesNotContain("FILTER");
    catalog.set("time_zone = 'Europe/Oslo'");
    assertThat(catalog.explain(query)).contains("FILTER");
  }

  @Test
  void onlyAStoredColumnGetsAThreshold() {
    assertThat(catalog.explain("SELECT upper(s) FROM t WHERE a <> b ORDER BY b, s LIMIT 1"))
        .containsSubsequence("PROJECT upper(s)", "TOP 1 BY b, s", "RUNTIME FILTER: top N of b");
    assertThat(catalog.explain("SELECT a FROM t ORDER BY -b LIMIT 1"))
        .noneMatch(line -> line.startsWith("RUNTIME FILTER"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(DISTINCT a) FROM t",
        "max(a), sum(a) FROM t",
        "max(a) FROM t WHERE a % 2 = 0"
      })
  void anAggregateThatNeedsRowsGetsThem(String query) {
    assertThat(catalog.explain("SELECT " + query)).contains("COLUMNS: a");
  }
}
