package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.run.Comparison;
import dev.sheaf.perf.run.Results;
import dev.sheaf.server.cli.Sheaf;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsSuiteTest {
  private static final Suite SUITE = EventsSuite.of(60_000);
  private static final Engine.Limits LIMITS = new Engine.Limits(2, 256);

  @TempDir Path data;

  @Test
  void sheafGivesDuckDbsAnswers() throws Exception {
    // The classes under test, where bin/sheaf would build jars of its own.
    List<String> launcher =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of(System.getProperty("sheaf.root"), "bin", "jvm.options"),
            "-cp",
            System.getProperty("java.class.path"),
            Sheaf.class.getName());
    List<Engine> engines = List.of(new SheafEngine(launcher, List.of()), new DuckDbEngine());

    List<Results> results =
        new Comparison(SUITE, engines, LIMITS, data, _ -> {})
            .run(new Comparison.Schedule(1, false, 0, 1));

    assertThat(results).hasSize(2).allSatisfy(engine -> assertThat(engine.faults()).isEmpty());
  }

  @Test
  void everyRunAsksSomethingNewAndFindsRows() throws Exception {
    try (Engine.Instance duckDb = new DuckDbEngine().start(data, LIMITS)) {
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
