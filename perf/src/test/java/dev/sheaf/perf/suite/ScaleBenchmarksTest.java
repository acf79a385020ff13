package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.run.ClusterBenchmark;
import dev.sheaf.perf.run.ClusterCostsBenchmark;
import dev.sheaf.perf.run.GrowthBenchmark;
import dev.sheaf.perf.run.LakeBenchmark;
import dev.sheaf.perf.run.LargeTableBenchmark;
import dev.sheaf.perf.run.ProfilesBenchmark;
import dev.sheaf.perf.run.SharingBenchmark;
import dev.sheaf.perf.run.TabletsBenchmark;
import dev.sheaf.perf.run.ViewsBenchmark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ScaleBenchmarksTest {
  @TempDir Path data;

  @Test
  void aLargeTableIsReadAgainAfterARestart() throws Exception {
    assertThat(new LargeTableBenchmark(50_000).run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("50,000 rows", "day-purchases-by-region", "user-all-days");
  }

  @Test
  void tabletsAreCounted() throws Exception {
    assertThat(new TabletsBenchmark(3, 4).run(Suites.SHEAF, Suites.LIMITS, data))
        .containsPattern("\\| +12 +\\||\\| 12 ");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void twoNodesAreTimedBesideOne() throws Exception {
    Suite suite = twoQueries(20_000);

    assertThat(new ClusterBenchmark(suite).run(Suites.SHEAF, Suites.LIMITS, data))
        .contains(suite.queries().stream().map(Query::name).toList());
  }

  @Test
  void theCostsOfNodesAreTaken() throws Exception {
    assertThat(new ClusterCostsBenchmark(List.of(2), 1, 1).run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("One that also shuffles", "With 100 tablets");
  }

  @Test
  void smallQueriesAreTimedBesideAHeavyGroup() throws Exception {
    SharingBenchmark benchmark = new SharingBenchmark(10_000, 2, Duration.ofMillis(50));

    assertThat(benchmark.run(Suites.SHEAF, Suites.LIMITS, data)).contains("All rows, summed");
  }

  @Test
  void viewsAreTimed() throws Exception {
    assertThat(new ViewsBenchmark(100_000, 2, 2).run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("by-hour", "All the events", "Totals by product", "With 2 views");
  }

  @Test
  void profilesAreTimed() throws Exception {
    assertThat(
            new ProfilesBenchmark(twoQueries(2000), Duration.ZERO)
                .run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("day-purchases-by-region", "Geometric mean");
  }

  @Test
  void aLakeIsTimed() throws Exception {
    assertThat(
            new LakeBenchmark(TpchSuite.of(0.01).filtered(Pattern.compile("q03|q15")))
                .run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("q03", "q15", "Geometric mean");
  }

  @Test
  void everyQueryIsTimedThreeWays() throws Exception {
    Suite suite = twoQueries(20_000);

    String report =
        new GrowthBenchmark(suite, twoQueries(2000)).run(Suites.SHEAF, Suites.LIMITS, data);
    assertThat(report).contains(suite.queries().stream().map(Query::name).toList());
  }

  /// Each query that is timed adds waits for the servers to fall quiet.
  private static Suite twoQueries(long rows) {
    Suite suite = EventsSuite.of(rows).filtered(Pattern.compile("purchases-by-region"));
    assertThat(suite.queries()).hasSize(2);
    return suite;
  }
}
