package dev.sheaf.server.write;

import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// Makes a write's new files durable on other nodes.
public interface Replication {
  Replication NONE = (_, _, _) -> Map.of();

  /// Returns who holds each segment, once a majority of its replicas do, or throws.
  ///
  /// @param segments each with its tablet
  /// @param checkpoint runs while it waits, and gives up by throwing
  Map<SegmentId, List<UUID>> copy(
      TableState table, Map<SegmentInfo, TabletId> segments, Runnable checkpoint);
}
