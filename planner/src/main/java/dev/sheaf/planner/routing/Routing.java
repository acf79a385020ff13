package dev.sheaf.planner.routing;

import dev.sheaf.planner.catalog.PartitionDefinition;
import java.util.List;

/// Where the rows of a batch belong. Tablets go by the numbers that [Router#tablet] explains.
public sealed interface Routing {
  /// Every row belongs to this tablet.
  record Together(int tablet) implements Routing {}

  /// Each row's tablet. The array is the router's, is longer than the batch, and is overwritten by
  /// its next call.
  record Scattered(int[] tablets) implements Routing {}

  /// No row was routed: create these automatic partitions, and route the batch again.
  record Missing(List<PartitionDefinition> partitions) implements Routing {}
}
