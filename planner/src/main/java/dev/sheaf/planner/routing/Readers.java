package dev.sheaf.planner.routing;

import java.util.List;
import java.util.UUID;

/// Which nodes read the tablets of a scan. Each row is read by one.
///
/// @param isSpread false if the coordinator reads them all
/// @param ofBuckets the node for each bucket, or none if the rows may be dealt out in any way
public record Readers(boolean isSpread, List<UUID> ofBuckets) {
  public static final Readers COORDINATOR = new Readers(false, List.of());
  public static final Readers HOLDERS = new Readers(true, List.of());
}
