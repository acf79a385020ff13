package dev.sheaf.planner.plan;

import dev.sheaf.exec.sort.SortKey;
import java.util.List;
import java.util.UUID;

/// Where a [Plan.Exchange] takes the rows of its fragment.
public sealed interface Route {
  Route LOCAL = new Local();
  Route GATHER = new Gather();
  Route BROADCAST = new Broadcast();

  /// To one thread of the same node, in their order.
  record Local() implements Route {}

  /// To the coordinator.
  record Gather() implements Route {}

  /// To one thread of the coordinator, in the order in which each node has sorted them.
  record Merge(List<SortKey> keys) implements Route {}

  /// To every node.
  record Broadcast() implements Route {}

  /// To the node of their bucket.
  ///
  /// @param columns those whose hash picks the bucket
  /// @param owners the node of each bucket
  record Shuffle(List<Integer> columns, List<UUID> owners) implements Route {}
}
