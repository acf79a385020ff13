package dev.sheaf.perf.run;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.run.Results.Phase;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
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
        %s%s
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
        omissions(),
        Markdown.table(footprints()));
  }

  /// The warm ratios as a bar chart in SVG.
  public String toChart() {
    return new RatioChart(suite.name() + ", " + suite.size(), queries(), standings(Phase.WARM))
        .toSvg();
  }

  private String otherRuns() {
    return (Double.isFinite(schedule.longMillis())
            ? " (one run, past %.0f ms)".formatted(schedule.longMillis())
            : "")
        + (schedule.first() ? ", and the first run on a newly started engine" : "");
  }

  private List<Phase> phases() {
    return schedule.first() ? List.of(Phase.WARM, Phase.FIRST) : List.of(Phase.WARM);
  }

  private List<List<String>> times() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(new ArrayList<>(List.of("Query")));
    queries().forEach(query -> rows.add(new ArrayList<>(List.of(query))));
    rows.add(new ArrayList<>(List.of("Geometric mean")));
    Results sheaf = results.getFirst();
    for (Phase phase : phases()) {
      String suffix = phase == Phase.FIRST ? ", first" : "";
      List<Standing> standings = standings(phase);
      List<String> shared =
          standings.stream().flatMap(each -> each.queries().stream()).distinct().toList();
      addColumn(rows, sheaf.engine() + suffix, shared, query -> sheaf.medianMillis(query, phase));
      for (Standing standing : standings) {
        Results peer = standing.peer();
        List<String> asked = standing.queries();
        addColumn(rows, peer.engine() + suffix, asked, query -> peer.medianMillis(query, phase));
        addColumn(rows, "Ratio" + suffix, asked, standing::ratio);
      }
    }
    return rows;
  }

  /// Only the `averaged` queries count in the last row.
  private static void addColumn(
      List<List<String>> rows,
      String title,
      List<String> averaged,
      Function<String, OptionalDouble> figure) {
    rows.getFirst().add(title);
    for (List<String> row : rows.subList(1, rows.size() - 1)) {
      row.add(cell(figure.apply(row.getFirst())));
    }
    rows.getLast().add(cell(Standing.geometricMean(averaged, figure)));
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
    Optional<Standing> warm = againstBestPeer(Phase.WARM);
    if (warm.isEmpty()) {
      return "No peer can ask these queries.\n";
    }
    return "**Sheaf has %s.** %s All answers agree.\n"
            .formatted(speed(warm.get()), spread(warm.get()))
        + againstBestPeer(Phase.FIRST)
            .map(first -> "On first runs it has %s. %s\n".formatted(speed(first), spread(first)))
            .orElse("");
  }

  private Optional<Standing> againstBestPeer(Phase phase) {
    return standings(phase).stream()
        .filter(standing -> standing.meanRatio().isPresent())
        .min(Comparator.comparingDouble(standing -> standing.meanRatio().orElseThrow()));
  }

  private static String speed(Standing standing) {
    return "%s times %s's speed".formatted(cell(standing.meanRatio()), standing.peer().engine());
  }

  private static String spread(Standing standing) {
    String weakest = standing.weakestQuery();
    return "The lowest ratio is %s, on %s. By total time the ratio is %s."
        .formatted(cell(standing.ratio(weakest)), weakest, Markdown.number(standing.totalRatio()));
  }

  private String omissions() {
    StringBuilder text = new StringBuilder();
    for (Results peer : peers()) {
      Map<String, List<String>> queriesByReason = new TreeMap<>();
      peer.omissions()
          .forEach(
              (query, reason) ->
                  queriesByReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(query));
      queriesByReason.forEach(
          (reason, queries) ->
              text.append(
                  "\nLeft out of %s's figures, since %s: %s.\n"
                      .formatted(peer.engine(), reason, String.join(", ", queries))));
    }
    return text.toString();
  }

  private List<List<String>> footprints() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Engine", "Version", "Load (s)", "On disk (MiB)", "Peak resident (MiB)"));
    for (Results engine : results) {
      rows.add(
          List.of(
              engine.engine(),
              engine.version,
              Markdown.number(engine.loadTime.toMillis() / 1e3)
                  + (engine.reused ? ", earlier" : ""),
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

  private List<String> queries() {
    return suite.queries().stream().map(Query::name).toList();
  }

  private List<Standing> standings(Phase phase) {
    return peers().stream()
        .map(peer -> Standing.of(results.getFirst(), peer, phase, queries()))
        .toList();
  }

  private static String cell(OptionalDouble figure) {
    return figure.isPresent() ? Markdown.number(figure.getAsDouble()) : NONE;
  }
}
