package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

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
  void eachRunDiffersFromTheOneBefore() {
    assertThat(SUITE.queries())
        .hasSize(22)
        .allSatisfy(
            query ->
                assertThat(IntStream.range(0, 4).mapToObj(query::sql)).doesNotHaveDuplicates());
  }
}
