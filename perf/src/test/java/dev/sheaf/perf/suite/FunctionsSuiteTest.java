package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.function.Declaration;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FunctionsSuiteTest {
  private static final Suite SUITE = FunctionsSuite.of(20_000);

  @Test
  void sheafGivesDuckDbsAnswers(@TempDir Path data) throws Exception {
    Suites.assertSameAnswers(SUITE, data, 1);
  }

  @Test
  void everyDeclaredFunctionIsTimed() {
    Set<String> timed =
        SUITE.queries().stream()
            .map(query -> query.name().replaceAll("/.*", ""))
            .collect(Collectors.toSet());

    assertThat(
            Calls.declarations().stream()
                .map(Declaration::names)
                .filter(names -> Collections.disjoint(names, timed))
                .distinct())
        .isEmpty();
  }
}
