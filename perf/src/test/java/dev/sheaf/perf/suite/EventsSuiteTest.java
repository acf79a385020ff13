package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsSuiteTest {
  private static final Suite SUITE = EventsSuite.of(60_000);

  @TempDir Path data;

  @Test
  void sheafGivesDuckDbsAnswers() throws Exception {
    Suites.assertSameAnswers(SUITE, data, 1);
  }

  @Test
  void clickHouseGivesDuckDbsAnswers() throws Exception {
    Suites.assertClickHouseAgrees(SUITE, data, 1);
  }

  @Test
  void clickHouseAgreesWhereFiltersLeaveNoRows() throws Exception {
    Suites.assertClickHouseAgrees(EventsSuite.of(20), data, 1);
  }

  @Test
  void everyRunAsksSomethingNewAndFindsRows() throws Exception {
    try (Engine.Instance duckDb = new DuckDbEngine().start(data, Suites.LIMITS)) {
      duckDb.load(SUITE.tables().getFirst());
      for (Query query : SUITE.queries()) {
        assertThat(IntStream.range(0, 8).mapToObj(query::sql)).doesNotHaveDuplicates();
        assertThat(duckDb.run(query.sql(0)).rows())
            .as(query.name())
            .isNotEmpty()
            .allSatisfy(row -> assertThat(row).doesNotContainNull());
      }
    }
  }
}
