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
  }

  private record Example(String query, String line) {}

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_NONE,
      names = "JOIN.*|EMPTY.*|CONDITION.*|.*INFERENCE|SHARED.*|AGGREGATE_P.*|LIMIT.*|WINDOW.*")
  void showsUnlessItIsOff(Rewrite rewrite) {
    Example example =
        switch (rewrite) {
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
          default -> new Example("SELECT sum(CAST(a AS BIGINT)) FROM t", "AGGREGATE sum(a)");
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
            "LIMIT 3",
            "GATHER from fragment 0",
            "FRAGMENT 0 (parallel)",
            "SCAN main.t",
            "COLUMNS: a",
            "partitions=1/1, tablets=1/1");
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
