package dev.sheaf.server.information;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// What this node knows of the others just now, beyond what the log says.
public interface NodeStates {
  NodeStates ALONE = _ -> new State(true, true, true, null, null);

  /// One node.
  ///
  /// @param heardAt by its own clock; null if it never was
  record State(
      boolean isUp,
      boolean isVoter,
      boolean isLeader,
      @Nullable Instant heardAt,
      @Nullable Long freeBytes) {}

  State of(UUID node);

  default boolean isUp(UUID node) {
    return of(node).isUp();
  }
}
