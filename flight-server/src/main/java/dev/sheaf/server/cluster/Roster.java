package dev.sheaf.server.cluster;

import java.util.Map;
import java.util.UUID;

/// What a node must know to find its cluster, before it has a log to tell it.
///
/// @param cluster the id of the cluster's first node
public record Roster(UUID cluster, Map<UUID, String> addresses) {
  public boolean hasOthersThan(UUID node) {
    return !cluster.equals(node)
        || addresses.keySet().stream().anyMatch(other -> !other.equals(node));
  }
}
