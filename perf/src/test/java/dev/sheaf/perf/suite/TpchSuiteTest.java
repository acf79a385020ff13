package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafCluster;
import dev.sheaf.planner.session.JoinDistribution;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpchSuiteTest {
  private static final Suite SUITE = TpchSuite.of(0.05);

  @Test
  void sheafGivesDuckDbsAnswers(@TempDir Path data) throws Exception {
    Suites.assertSameAnswers(SUITE, data, 2);
  }

  @Test
  void clickHouseGivesDuckDbsAnswers(@TempDir Path data) throws Exception {
    Suites.assertClickHouseAgrees(SUITE, data, 2);
  }

  @Test
  void threeNodesGiveTheAnswersOfOneHoweverTheyJoin(@TempDir Path data) throws Exception {
    try (SheafCluster cluster = SheafCluster.start(Suites.SHEAF, 3, Suites.LIMITS, false, data);
        FlightConnection alone = cluster.first().another()) {
      FlightConnection spread = cluster.first();
      spread.load(TpchSuite.of(0.01));
      spread.update("ALTER TABLE orders DISTRIBUTED BY HASH(o_orderkey) BUCKETS 6");
      spread.update("ALTER TABLE lineitem DISTRIBUTED BY HASH(l_orderkey) BUCKETS 6");
      alone.update("SET distribution_threshold = 1000000000");
      for (Query query : SUITE.queries()) {
        assertThat(alone.run("EXPLAIN " + query.sql(0)).toString()).doesNotContain("nodes");
        Answer expected = alone.run(query.sql(0));
        for (JoinDistribution joins : JoinDistribution.values()) {
          spread.update("SET distribution_threshold = 0, join_distribution = '" + joins + "'");
          assertThat(spread.run("EXPLAIN " + query.sql(0)).toString()).contains("on 3 nodes");
          assertThat(spread.run(query.sql(0)).differenceFrom(expected))
              .as("%s, %s", query.name(), joins)
              .isEmpty();
        }
      }
    }
  }

  @Test
  void eachRunDiffersFromTheOneBefore() {
    assertThat(SUITE.queries())
        .hasSize(22)
        .allSatisfy(
            query ->
                assertThat(IntStream.range(0, 4).mapToObj(query::sql)).doesNotHaveDuplicates());
  }
}
