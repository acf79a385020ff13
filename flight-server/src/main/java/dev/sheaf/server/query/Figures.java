package dev.sheaf.server.query;

import dev.sheaf.exec.pipeline.Profile;
import java.util.List;
import java.util.Map;

/// What the operators of a plan did on one node.
///
/// @param operators of each fragment in turn, in the order of [Plans#operators]
public record Figures(List<Operator> operators, long peakBytes) {

  public record Operator(long rows, long nanos, Map<String, Long> counters) {
    Operator(Profile profile) {
      this(profile.outputRows(), profile.nanos(), profile.counters());
    }
  }
}
