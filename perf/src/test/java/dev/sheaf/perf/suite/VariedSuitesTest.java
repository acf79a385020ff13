package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VariedSuitesTest {
  @TempDir Path data;

  static List<Named<Suite>> suites() {
    return List.of(
        Named.of("events", EventsSuite.varied(60_000)),
        Named.of("weblog", WeblogSuite.varied(20_000)),
        Named.of("tpch", TpchSuite.varied(0.02)));
  }

  @ParameterizedTest
  @MethodSource("suites")
  void sheafGivesDuckDbsAnswers(Suite suite) throws Exception {
    Suites.assertSameAnswers(suite, data, 1);
  }

  @ParameterizedTest
  @MethodSource("suites")
  void clickHouseGivesDuckDbsAnswers(Suite suite) throws Exception {
    Suites.assertClickHouseAgrees(suite, data, 1);
  }

  @Test
  void theDataIsSparseHasNullsAndLongerStrings() throws Exception {
    try (Engine.Instance duckDb = new DuckDbEngine().start(data, Suites.LIMITS)) {
      duckDb.load(EventsSuite.varied(60_000).tables().getFirst());
      String checks =
          """
          SELECT count(DISTINCT event_id) = 60000, min(user_id) < -1e18 AND max(user_id) > 1e18,
            count(region) / count(*) BETWEEN 0.89 AND 0.91, min(length(region)) > 40
          FROM events""";
      assertThat(duckDb.run(checks).rows().getFirst()).containsOnly(true);
    }
  }
}
