package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sheaf.perf.engine.ClickHouseEngine;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.ServerProcess;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.run.Comparison;
import dev.sheaf.perf.run.Results;
import dev.sheaf.server.cli.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public final class Suites {
  public static final Engine.Limits LIMITS = new Engine.Limits(2, 256);

  /// ClickHouse takes some megabytes for each column that it writes.
  private static final Engine.Limits ROOMY = new Engine.Limits(2, 2048);

  /// The classes under test, where bin/sheaf would build jars of its own. No server here lives long
  /// enough to repay its optimizing compiler.
  static final SheafEngine SHEAF =
      new SheafEngine(
          ServerProcess.javaCommand(Sheaf.class),
          List.of("-XX:TieredStopAtLevel=1"),
          List.of("--no-warm-up"));

  private Suites() {}

  /// Skips the test where ClickHouse is not installed, unless that is CI.
  public static Engine clickHouse() throws IOException {
    Path root = Path.of(System.getProperty("sheaf.root"));
    Path installed = root.resolve(".venv/requirements.txt");
    assumeTrue(
        "true".equals(System.getenv("CI"))
            || (Files.exists(installed) && Files.readString(installed).contains("chdb==")),
        "bin/test installs ClickHouse in " + installed.getParent());
    return new ClickHouseEngine(root);
  }

  static void assertSameAnswers(Suite suite, Path data, int runs) throws Exception {
    var _ = assertDuckDbsAnswers(SHEAF, LIMITS, suite, data, runs);
  }

  static void assertClickHouseAgrees(Suite suite, Path data, int runs) throws Exception {
    assertThat(assertDuckDbsAnswers(clickHouse(), ROOMY, suite, data, runs).omissions().keySet())
        .containsExactlyInAnyOrderElementsOf(
            suite.queries().stream()
                .filter(query -> query.sql(0, Dialect.CLICKHOUSE).isEmpty())
                .map(Query::name)
                .toList());
  }

  private static Results assertDuckDbsAnswers(
      Engine tested, Engine.Limits limits, Suite suite, Path data, int runs) throws Exception {
    List<Results> results =
        new Comparison(suite, List.of(tested, new DuckDbEngine()), limits, data, _ -> {})
            .run(new Comparison.Schedule(1, false, 0, runs));

    assertThat(results).hasSize(2).allSatisfy(engine -> assertThat(engine.faults()).isEmpty());
    return results.getFirst();
  }
}
