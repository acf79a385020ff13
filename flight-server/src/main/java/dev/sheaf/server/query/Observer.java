package dev.sheaf.server.query;

/// Whoever wants to know what a plan does as it runs.
public interface Observer {
  Observer NONE = _ -> {};

  /// Comes before the plan runs, and again if another plan takes its place.
  void watch(Measurement measurement);

  /// Whether the end of the plan is to wait for the figures of other nodes.
  default boolean wantsProfile() {
    return false;
  }
}
