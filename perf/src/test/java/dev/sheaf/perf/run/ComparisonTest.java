package dev.sheaf.perf.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.run.Results.Phase;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  private static final Engine.Limits LIMITS = new Engine.Limits(1, 256);
  private static final Comparison.Schedule SCHEDULE = new Comparison.Schedule(1, true, 1, 1);

  @TempDir Path data;

  /// DuckDB under another name, so that it has a folder of its own.
  private record Renamed(String name) implements Engine {
    @Override
    public Instance start(Path folder, Limits limits) throws Exception {
      return new DuckDbEngine().start(folder, limits);
    }
  }

  @Test
  void aWrongAnswerHasNoTimeAndLeavesNoResult() throws Exception {
    Suite suite =
        suiteOf(
            new Query("right", run -> "SELECT count(*) + " + run + " FROM events"),
            new Query("wrong-once", run -> run == 1 ? "SELECT uuid()" : "SELECT 1"));

    List<Results> results = compare(suite);

    assertThat(results.getFirst().medianMillis("right", Phase.FIRST)).isPresent();
    assertThat(results.getFirst().medianMillis("right", Phase.WARM)).isPresent();
    assertThat(results.getFirst().medianMillis("wrong-once", Phase.WARM)).isEmpty();
    assertThat(new Report(suite, LIMITS, SCHEDULE, results).toMarkdown("A machine"))
        .contains("No result", "- Twin, wrong-once: row 1 is")
        .doesNotContain("speed");
  }

  @Test
  void loadedDataIsUsedAgain() throws Exception {
    Suite suite = suiteOf(new Query("count", _ -> "SELECT count(*) FROM events"));

    assertThat(compare(suite)).allMatch(engine -> engine.loadTime != null);
    assertThat(compare(suite))
        .allMatch(engine -> engine.loadTime == null && engine.faults().isEmpty());
  }

  @Test
  void theFigureIsTheGeometricMeanAgainstTheBestPeer() {
    Suite suite = suiteOf(new Query("a", _ -> ""), new Query("b", _ -> ""));
    List<Results> results =
        List.of(timed("Sheaf", 10, 100), timed("Slow", 1000, 1000), timed("Quick", 320, 50));

    assertThat(new Report(suite, LIMITS, SCHEDULE, results).toMarkdown("A machine"))
        .contains("**Sheaf has 4.00 times Quick's speed.** The lowest ratio is 0.50, on b.");
  }

  @Test
  void answersDifferByValueAndNotByType() {
    Answer expected = answer(new BigDecimal("12345678901234.50"), 0.3, "x");

    assertThat(answer(new BigDecimal("12345678901234.5"), 0.1 + 0.2, "x").differenceFrom(expected))
        .isEmpty();
    assertThat(
            List.of(
                answer(new BigDecimal("12345678901234.51"), 0.3, "x"),
                answer(new BigDecimal("12345678901234.5"), 0.300001, "x"),
                answer(new BigDecimal("12345678901234.5"), 0.3, null),
                answer(new BigDecimal("12345678901234.5"), 0.3),
                new Answer(List.of())))
        .allMatch(answer -> answer.differenceFrom(expected).isPresent());
  }

  @Test
  void aQuotientMayBeRoundedButNotWrong() {
    Answer third = answer(2.0 / 3);
    assertThat(answer(new BigDecimal("0.666667")).differenceFrom(third)).isEmpty();
    assertThat(answer(new BigDecimal("0.666666")).differenceFrom(third)).isPresent();
    assertThat(answer(new BigDecimal("0.67")).differenceFrom(third)).isPresent();
  }

  private List<Results> compare(Suite suite) throws Exception {
    List<Engine> engines = List.of(new Renamed("Twin"), new DuckDbEngine());
    return new Comparison(suite, engines, LIMITS, data, _ -> {}).run(SCHEDULE);
  }

  private static Suite suiteOf(Query... queries) {
    return new Suite("tiny", "100 rows", EventsSuite.of(100).tables(), List.of(), List.of(queries));
  }

  /// Results whose medians are these, among runs that are far off.
  private static Results timed(String engine, double a, double b) {
    Results results = new Results(engine);
    results.addTime("a", Phase.WARM_UP, 1e6);
    for (double factor : new double[] {9, 1, 0.5}) {
      results.addTime("a", Phase.WARM, a * factor);
      results.addTime("b", Phase.WARM, b * factor);
    }
    return results;
  }

  private static Answer answer(Object... row) {
    return new Answer(List.of(Arrays.asList(row)));
  }
}
