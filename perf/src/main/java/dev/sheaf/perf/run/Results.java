package dev.sheaf.perf.run;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/// What one engine did in a comparison.
public final class Results {
  private final String engine;
  private final Map<Phase, Map<String, List<Double>>> millisByPhase = new EnumMap<>(Phase.class);
  private final Map<String, String> faults = new LinkedHashMap<>();
  private final Map<String, String> omissions = new LinkedHashMap<>();
  String version = "";
  Duration loadTime = Duration.ZERO;
  boolean reused;
  long bytesOnDisk;
  long peakResidentBytes;

  /// When a query is run.
  enum Phase {
    /// As the first query of a newly started engine.
    FIRST,
    /// For its answer, and to warm the engine.
    WARM_UP,
    WARM
  }

  Results(String engine) {
    this.engine = engine;
  }

  public String engine() {
    return engine;
  }

  /// What went wrong, by the name of the query.
  public Map<String, String> faults() {
    return Collections.unmodifiableMap(faults);
  }

  /// Why the engine has no time for some queries, through no fault, by their names.
  public Map<String, String> omissions() {
    return Collections.unmodifiableMap(omissions);
  }

  void omit(String query, String reason) {
    omissions.putIfAbsent(query, reason);
  }

  void addTime(String query, Phase phase, double millis) {
    times(phase).computeIfAbsent(query, _ -> new ArrayList<>()).add(millis);
  }

  void addFault(String query, String fault) {
    faults.putIfAbsent(query, fault);
  }

  /// A query that was wrong or omitted even once has no time.
  OptionalDouble medianMillis(String query, Phase phase) {
    List<Double> times = times(phase).get(query);
    return times == null || faults.containsKey(query) || omissions.containsKey(query)
        ? OptionalDouble.empty()
        : OptionalDouble.of(Quantiles.median().compute(times));
  }

  private Map<String, List<Double>> times(Phase phase) {
    return millisByPhase.computeIfAbsent(phase, _ -> new HashMap<>());
  }
}
