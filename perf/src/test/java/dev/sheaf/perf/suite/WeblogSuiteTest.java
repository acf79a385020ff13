package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.weblog.Weblog;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeblogSuiteTest {
  /// More than one batch.
  private static final int ROWS = 70_000;

  private static final int RUNS = 8;
  private static final Suite SUITE = WeblogSuite.of(ROWS);

  private static Engine.Instance duckDb;

  @BeforeAll
  static void load(@TempDir Path folder) throws Exception {
    duckDb = new DuckDbEngine().start(folder, new Engine.Limits(2, 1024));
    duckDb.load(SUITE.tables().getFirst());
  }

  @AfterAll
  static void close() {
    duckDb.close();
  }

  @Test
  void sheafGivesDuckDbsAnswers(@TempDir Path data) throws Exception {
    Suites.assertSameAnswers(SUITE, data, 1);
  }

  @Test
  void clickHouseGivesDuckDbsAnswers(@TempDir Path data) throws Exception {
    Suites.assertClickHouseAgrees(SUITE, data, 1);
  }

  @Test
  void everyRunAsksSomethingNewAndFindsRows() throws Exception {
    for (Query query : SUITE.queries()) {
      List<String> texts =
          IntStream.range(0, RUNS)
              .mapToObj(run -> query.sql(run, Dialect.DUCKDB).orElseThrow())
              .toList();
      assertThat(texts).doesNotHaveDuplicates();
      for (String sql : texts) {
        assertThat(duckDb.run(sql).rows())
            .as(sql)
            .isNotEmpty()
            .allSatisfy(row -> assertThat(row).doesNotContainNull());
      }
    }
  }

  @Test
  void everyViewHasAnIdOfItsOwn() throws Exception {
    assertThat(number("SELECT count(*) FROM views")).isEqualTo(ROWS);
    assertThat(number("SELECT count(DISTINCT view_id) FROM views")).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource({
    "count(DISTINCT url), 0.18",
    "count(DISTINCT user_id), 0.18",
    "count(DISTINCT search_phrase), 0.06",
    "count_if(search_phrase <> ''), 0.13"
  })
  void hasTheStatedShares(String count, double share) throws Exception {
    assertThat(number("SELECT " + count + " FROM views") / ROWS)
        .isCloseTo(share, withinPercentage(10));
  }

  @ParameterizedTest
  @CsvSource({
    "url, '(site_id, url_hash, title)'",
    "url_hash, url",
    "referrer_hash, referrer",
    "user_id, '(region_id, device_model, screen_width)'",
    "visit_id, '(site_id, user_id, client_ip, campaign_name)'",
    "view_time::DATE, view_date"
  })
  void attributesFollowTheirOwner(String owner, String attributes) throws Exception {
    String sql =
        "SELECT 1 FROM views GROUP BY %s HAVING count(DISTINCT %s) > 1"
            .formatted(owner, attributes);
    assertThat(duckDb.run(sql).rows()).isEmpty();
  }

  @Test
  void rowsComeInTheOrderOfTheSortKey() throws Exception {
    String misplaced =
        """
        SELECT count_if(arrival <> place) FROM (
          SELECT rowid + 1 AS arrival, row_number() OVER (ORDER BY %s, rowid) AS place FROM views)
        """
            .formatted(Weblog.SORT_KEY);
    assertThat(number(misplaced)).isZero();
  }

  private static double number(String sql) throws Exception {
    Object value = duckDb.run(sql).rows().getFirst().getFirst();
    return ((Number) Objects.requireNonNull(value)).doubleValue();
  }
}
