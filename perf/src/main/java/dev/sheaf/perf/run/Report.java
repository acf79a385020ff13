package dev.sheaf.perf.run;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.run.Results.Phase;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;

/// A comparison's figures, in Markdown.
///
/// @param results Sheaf's, and then each peer's
public record Report(
    Suite suite, Engine.Limits limits, Comparison.Schedule schedule, List<Results> results) {
  private static final String NONE = "-";

  public boolean hasFaults() {
    return results.stream().anyMatch(engine -> !engine.faults().isEmpty());
  }

  public String toMarkdown(String machine) {
    return String.format(
        Locale.ROOT,
        """
        ## %s, %s

        %s. Each engine has %d threads and %,d MiB.
        Times are in milliseconds: the median of %d runs after %d%s.
        A ratio is the peer's time over Sheaf's.

        %s
        %s
        %s
        A peer that runs in the benchmark's own process has that JVM's memory counted as its own.
        """,
        suite.name(),
        suite.size(),
        machine,
        limits.threads(),
        limits.memoryMebibytes(),
        schedule.runs(),
        schedule.warmUps(),
        otherRuns(),
        Markdown.table(times()),
        verdict(),
        Markdown.table(footprints()));
  }

  private String otherRuns() {
    return (Double.isFinite(schedule.longMillis())
            ? " (one run, past %.0f ms)".formatted(schedule.longMillis())
            : "")
        + (schedule.first() ? ", and the first run on a newly started engine" : "");
  }

  private List<List<String>> times() {
    List<Phase> phases = schedule.first() ? List.of(Phase.WARM, Phase.FIRST) : List.of(Phase.WARM);
    List<List<String>> rows = new ArrayList<>();
    rows.add(new ArrayList<>(List.of("Query")));
    suite.queries().forEach(query -> rows.add(new ArrayList<>(List.of(query.name()))));
    rows.add(new ArrayList<>(List.of("Geometric mean")));
    for (Phase phase : phases) {
      String suffix = phase == Phase.FIRST ? ", first" : "";
      for (Results engine : results) {
        addColumn(rows, engine.engine() + suffix, query -> engine.medianMillis(query, phase));
        if (peers().contains(engine)) {
          addColumn(rows, "Ratio" + suffix, query -> ratio(engine, query, phase));
        }
      }
    }
    return rows;
  }

  private void addColumn(
      List<List<String>> rows, String title, Function<String, OptionalDouble> figure) {
    rows.getFirst().add(title);
    for (List<String> row : rows.subList(1, rows.size() - 1)) {
      row.add(cell(figure.apply(row.getFirst())));
    }
    rows.getLast().add(cell(geometricMean(figure)));
  }

  /// The suite's figure is against whichever peer does best, and only if every answer was right.
  private String verdict() {
    if (hasFaults()) {
      StringBuilder text = new StringBuilder("**No result: these queries went wrong.**\n\n");
      for (Results engine : results) {
        engine
            .faults()
            .forEach(
                (query, fault) ->
                    text.append("- %s, %s: %s\n".formatted(engine.engine(), query, fault)));
      }
      return text.toString();
    }
    if (shared().isEmpty()) {
      return "No peer can ask these queries.\n";
    }
    Results best = Collections.min(peers(), Comparator.comparingDouble(this::meanRatio));
    String weakest =
        shared().stream()
            .map(Query::name)
            .min(Comparator.comparingDouble(query -> ratio(best, query, Phase.WARM).orElseThrow()))
            .orElseThrow();
    return "**Sheaf has %s times %s's speed.** The lowest ratio is %s, on %s. All answers agree.\n"
        .formatted(
            Markdown.number(meanRatio(best)),
            best.engine(),
            cell(ratio(best, weakest, Phase.WARM)),
            weakest);
  }

  private List<List<String>> footprints() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Engine", "Version", "Load (s)", "On disk (MiB)", "Peak resident (MiB)"));
    for (Results engine : results) {
      Duration load = engine.loadTime;
      rows.add(
          List.of(
              engine.engine(),
              engine.version,
              load == null ? "reused" : Markdown.number(load.toMillis() / 1e3),
              Markdown.number(engine.bytesOnDisk / 0x1p20),
              engine.peakResidentBytes == 0
                  ? NONE
                  : Markdown.number(engine.peakResidentBytes / 0x1p20)));
    }
    return rows;
  }

  private List<Results> peers() {
    return results.subList(1, results.size());
  }

  private double meanRatio(Results peer) {
    return geometricMean(query -> ratio(peer, query, Phase.WARM)).orElseThrow();
  }

  private OptionalDouble ratio(Results peer, String query, Phase phase) {
    OptionalDouble theirs = peer.medianMillis(query, phase);
    OptionalDouble ours = results.getFirst().medianMillis(query, phase);
    return theirs.isPresent() && ours.isPresent()
        ? OptionalDouble.of(theirs.getAsDouble() / ours.getAsDouble())
        : OptionalDouble.empty();
  }

  /// The queries that the peers can ask too.
  private List<Query> shared() {
    return suite.queries().stream().filter(query -> query.peerText() != null).toList();
  }

  /// Empty unless every shared query has the figure.
  private OptionalDouble geometricMean(Function<String, OptionalDouble> figure) {
    double logarithms = 0;
    for (Query query : shared()) {
      OptionalDouble value = figure.apply(query.name());
      if (value.isEmpty()) {
        return value;
      }
      logarithms += Math.log(value.getAsDouble());
    }
    return OptionalDouble.of(Math.exp(logarithms / shared().size()));
  }

  private static String cell(OptionalDouble figure) {
    return figure.isPresent() ? Markdown.number(figure.getAsDouble()) : NONE;
  }
}
