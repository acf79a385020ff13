package dev.sheaf.perf.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.run.Results.Phase;
import dev.sheaf.perf.suite.Dialect;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Suites;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class ComparisonTest {
  private static final Engine.Limits LIMITS = new Engine.Limits(1, 256);
  private static final Comparison.Schedule SCHEDULE = new Comparison.Schedule(1, true, 1, 1);

  @TempDir Path data;

  /// DuckDB under another name, so that it has a folder of its own.
  private record Renamed(String name) implements Engine {
    @Override
    public Dialect dialect() {
      return Dialect.SHEAF;
    }

    @Override
    public boolean offersZstd() {
      return false;
    }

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
  void loadedDataIsUsedAgainAndKeepsItsLoadTime() throws Exception {
    Suite suite = suiteOf(new Query("count", _ -> "SELECT count(*) FROM events"));

    List<Results> first = compare(suite);
    List<Results> second = compare(suite);

    assertThat(first).allMatch(engine -> !engine.reused && engine.loadTime != null);
    assertThat(second).allMatch(engine -> engine.reused && engine.faults().isEmpty());
    assertThat(second.getFirst().loadTime).isEqualTo(first.getFirst().loadTime);
  }

  @Test
  void theFigureIsTheGeometricMeanAgainstTheBestPeer() {
    Suite suite = suiteOf(new Query("a", _ -> ""), new Query("b", _ -> ""));
    List<Results> results =
        List.of(timed("Sheaf", 10, 100), timed("Slow", 1000, 1000), timed("Quick", 320, 50));

    assertThat(new Report(suite, LIMITS, SCHEDULE, results).toMarkdown("A machine"))
        .contains("**Sheaf has 4.00 times Quick's speed.** The lowest ratio is 0.50, on b.")
        .contains("By total time the ratio is 3.36.");
  }

  @Test
  void firstRunsHaveTheirOwnBestPeer() {
    Suite suite = suiteOf(new Query("a", _ -> ""));
    List<Results> results =
        List.of(timed("Sheaf", 10, 1), timed("Slow", 90, 1), timed("Quick", 20, 1));
    results.get(0).addTime("a", Phase.FIRST, 100);
    results.get(1).addTime("a", Phase.FIRST, 25);
    results.get(2).addTime("a", Phase.FIRST, 300);

    assertThat(new Report(suite, LIMITS, SCHEDULE, results).toMarkdown("A machine"))
        .contains("has 2.00 times Quick's speed", "On first runs it has 0.25 times Slow's speed");
  }

  @Test
  void aQueryThatAPeerCannotRunIsLeftOutOfItsFigures() throws Exception {
    Suite suite =
        suiteOf(
            new Query("count", _ -> "SELECT count(*) FROM events"),
            new Query("unspoken", _ -> "SELECT 1").without(Dialect.CLICKHOUSE),
            new Query("hungry", _ -> "SELECT 1")
                .respelled(
                    Dialect.CLICKHOUSE, _ -> "SELECT groupArray(number) FROM numbers(1000000000)"));
    List<Engine> engines = List.of(new Renamed("Twin"), Suites.clickHouse());

    Report report =
        new Report(
            suite,
            LIMITS,
            SCHEDULE,
            new Comparison(suite, engines, LIMITS, data, _ -> {}).run(SCHEDULE));

    assertThat(report.hasFaults()).isFalse();
    assertThat(report.results().getLast().medianMillis("hungry", Phase.WARM)).isEmpty();
    assertThat(report.toMarkdown("A machine"))
        .contains(
            "times ClickHouse's speed",
            "since it ran out of memory: hungry.",
            "since its SQL cannot express it: unspoken.");
  }

  @Test
  void theChartHasBarsOnALogScaleAndEscapesItsText() throws Exception {
    List<Query> queries = List.of(new Query("a", _ -> ""), new Query("b", _ -> ""));
    Suite suite = new Suite("<R&D>", "1 row", List.of(), List.of(), queries);
    List<Results> results = List.of(timed("Sheaf", 10, 100), timed("Peer", 40, 50));

    String svg = new Report(suite, LIMITS, SCHEDULE, results).toChart();

    Document chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(svg)));
    assertThat(chart.getDocumentElement().getTextContent())
        .contains("<R&D>", "4.00", "0.50", "1.41");
    // The background and the legend come first.
    Element fourfold = (Element) chart.getElementsByTagName("rect").item(2);
    Element half = (Element) chart.getElementsByTagName("rect").item(3);
    assertThat(number(fourfold, "width")).isCloseTo(2 * number(half, "width"), within(0.2));
    assertThat(number(half, "x") + number(half, "width"))
        .isCloseTo(number(fourfold, "x"), within(0.2));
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

  private static double number(Element element, String attribute) {
    return Double.parseDouble(element.getAttribute(attribute));
  }

  private static Answer answer(Object... row) {
    return new Answer(List.of(Arrays.asList(row)));
  }
}
