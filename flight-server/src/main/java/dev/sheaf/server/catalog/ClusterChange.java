package dev.sheaf.server.catalog;

import dev.sheaf.store.segment.SegmentId;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// A change to the [Cluster].
public sealed interface ClusterChange {
  /// A node has started, for the first time or again. Whatever it was writing is aborted.
  record Join(UUID node, String address, String url, String zone) implements ClusterChange {}

  /// Losing a node aborts what it was writing.
  record SetLost(UUID node, boolean isLost) implements ClusterChange {}

  record SetLeaving(List<UUID> nodes, boolean isLeaving) implements ClusterChange {}

  /// Forgets a node that is leaving, and its copies; or the only node, which then runs alone again.
  record Remove(UUID node) implements ClusterChange {}

  /// Places shards by choice. With no nodes, a shard goes back to its place by hash.
  record Move(Map<Shard, List<UUID>> shards) implements ClusterChange {}

  /// Records the segments that nodes have made durable.
  record AddCopies(Map<SegmentId, List<UUID>> holders) implements ClusterChange {}

  /// Has a node give up segments, each only if its `keepers` still have it.
  record DropCopies(UUID node, Map<SegmentId, List<UUID>> keepers) implements ClusterChange {}
}
