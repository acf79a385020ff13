package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.ServerProcess;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.run.Comparison;
import dev.sheaf.perf.run.Results;
import dev.sheaf.server.cli.Sheaf;
import java.nio.file.Path;
import java.util.List;

final class Suites {
  static final Engine.Limits LIMITS = new Engine.Limits(2, 256);

  /// The classes under test, where bin/sheaf would build jars of its own.
  static final SheafEngine SHEAF =
      new SheafEngine(ServerProcess.javaCommand(Sheaf.class), List.of());

  private Suites() {}

  static void assertSameAnswers(Suite suite, Path data, int runs) throws Exception {
    List<Engine> engines = List.of(SHEAF, new DuckDbEngine());

    List<Results> results =
        new Comparison(suite, engines, LIMITS, data, _ -> {})
            .run(new Comparison.Schedule(1, false, 0, runs));

    assertThat(results).hasSize(2).allSatisfy(engine -> assertThat(engine.faults()).isEmpty());
  }
}
