package dev.sheaf.perf.run;

import dev.sheaf.perf.run.Results.Phase;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;

/// How Sheaf's times compare with one peer's. A ratio is the peer's time over Sheaf's.
///
/// @param queries those that the peer can run
record Standing(Results sheaf, Results peer, Phase phase, List<String> queries) {
  static Standing of(Results sheaf, Results peer, Phase phase, List<String> all) {
    List<String> asked = all.stream().filter(name -> !peer.omissions().containsKey(name)).toList();
    return new Standing(sheaf, peer, phase, asked);
  }

  /// Empty unless there are queries, and each has the figure.
  static OptionalDouble geometricMean(
      List<String> queries, Function<String, OptionalDouble> figure) {
    List<OptionalDouble> values = queries.stream().map(figure).toList();
    if (values.stream().anyMatch(OptionalDouble::isEmpty)) {
      return OptionalDouble.empty();
    }
    return values.stream().mapToDouble(value -> Math.log(value.orElseThrow())).average().stream()
        .map(Math::exp)
        .findAny();
  }

  OptionalDouble ratio(String query) {
    OptionalDouble theirs = peer.medianMillis(query, phase);
    OptionalDouble ours = sheaf.medianMillis(query, phase);
    return theirs.isPresent() && ours.isPresent()
        ? OptionalDouble.of(theirs.getAsDouble() / ours.getAsDouble())
        : OptionalDouble.empty();
  }

  OptionalDouble meanRatio() {
    return geometricMean(queries, this::ratio);
  }

  /// The ratio of the total times. There must be a [#meanRatio].
  double totalRatio() {
    return totalMillis(peer) / totalMillis(sheaf);
  }

  /// The query with the lowest ratio. There must be a [#meanRatio].
  String weakestQuery() {
    return Collections.min(queries, Comparator.comparingDouble(name -> ratio(name).orElseThrow()));
  }

  private double totalMillis(Results engine) {
    return queries.stream()
        .mapToDouble(name -> engine.medianMillis(name, phase).orElseThrow())
        .sum();
  }
}
