package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The shapes that subqueries take. Their answers are tested through SQL.
class DecorrelationTest {
  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTables() {
    catalog.create("CREATE TABLE t (k INT, a INT)");
    catalog.create("CREATE TABLE u (k INT, b INT, m DECIMAL(15,2), s VARCHAR)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXISTS (SELECT * FROM u WHERE u.k = t.k AND b <> a)",
        "NOT EXISTS (SELECT * FROM u WHERE u.k = t.k LIMIT 1)",
        "a IN (SELECT b FROM u WHERE u.k = t.k)",
        "a NOT IN (SELECT b FROM u)",
        "a NOT IN (SELECT b FROM u WHERE u.k = t.k)",
        "(k, a) NOT IN (SELECT k, b FROM u)",
        "a > ALL (SELECT b FROM u WHERE u.k = t.k)",
        "a < (SELECT 0.2 * avg(m * (1 - m)) FROM u WHERE u.k = t.k)",
        "a = (SELECT count(*) + t.a FROM u WHERE u.k = t.k + 1 AND t.a > 0)",
        "a = (SELECT b FROM u WHERE u.k = t.k ORDER BY m LIMIT 1)",
        "EXISTS (SELECT b FROM u WHERE u.k = t.k UNION ALL SELECT k FROM u WHERE b = t.k)",
        "EXISTS (SELECT 1 FROM u WHERE u.k = t.k AND m > (SELECT min(m) FROM u v WHERE v.b = t.k))"
      })
  void anEqualityNeedsOnlyKeyedJoinsAndOneReadOfTheOuterTable(String condition) {
    List<String> plan = catalog.explain("SELECT a FROM t WHERE " + condition);
    assertThat(plan).filteredOn(line -> line.endsWith("SCAN main.t")).hasSize(1);
    assertThat(plan)
        .filteredOn(line -> line.contains("KEYS: "))
        .hasSameSizeAs(plan.stream().filter(line -> line.endsWith(" JOIN")).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*) FROM u WHERE u.k < t.k",
        "sum(b + a) FROM u WHERE u.k = t.k",
        "sum(CAST(s AS INT)) FROM u WHERE u.k = t.k"
      })
  void whatNeedsTheOuterValuesOrMayFailWithoutThemGetsThem(String subquery) {
    assertThat(catalog.explain("SELECT (SELECT " + subquery + ") FROM t"))
        .filteredOn(line -> line.endsWith("SCAN main.t"))
        .hasSize(2);
  }

  @Test
  void onlyASubqueryThatMayHaveTwoRowsIsChecked() {
    catalog.set("enable_shortcuts = false");
    String query = "SELECT (SELECT b FROM u WHERE u.k = t.k%s) FROM t";
    assertThat(catalog.explain(query.formatted(""))).anyMatch(line -> line.contains("SINGLE"));
    assertThat(catalog.explain(query.formatted(" LIMIT 1")))
        .noneMatch(line -> line.contains("SINGLE"));
  }

  @Test
  void thePlanGrowsLinearlyWithSubqueriesThatReadTheOuterRowsAgain() {
    String query =
        IntStream.range(0, 30)
            .mapToObj("(SELECT count(*) FROM u WHERE u.k < t.k + %d)"::formatted)
            .collect(Collectors.joining(", ", "SELECT ", " FROM t"));
    assertThat(catalog.explain(query)).filteredOn(line -> line.endsWith(" JOIN")).hasSize(60);
  }
}
