package dev.sheaf.server.catalog;

import java.time.Instant;
import java.util.UUID;

/// A node of the cluster.
///
/// @param address where other nodes call it, as `HOST:PORT`
/// @param url where clients do
/// @param zone empty for none
/// @param isLeaving whether it is being decommissioned
/// @param isLost whether it has been silent for so long that others take over its replicas
public record Member(
    UUID id,
    String address,
    String url,
    String zone,
    Instant startedAt,
    boolean isLeaving,
    boolean isLost) {
  /// Whether replicas are placed on it.
  public boolean takesReplicas() {
    return !isLeaving && !isLost;
  }

  /// The `HOST:PORT` by which users know it.
  public String name() {
    return url.substring(url.indexOf("//") + 2);
  }

  Member with(boolean leaving, boolean lost) {
    return new Member(id, address, url, zone, startedAt, leaving, lost);
  }
}
