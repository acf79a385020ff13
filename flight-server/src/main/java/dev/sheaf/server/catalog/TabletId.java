package dev.sheaf.server.catalog;

import dev.sheaf.planner.routing.Tablet;

/// A bucket of a partition.
public record TabletId(long partitionId, int bucket) implements Comparable<TabletId> {
  public static TabletId of(Tablet tablet) {
    return new TabletId(tablet.partition().id(), tablet.bucket());
  }

  @Override
  public int compareTo(TabletId other) {
    int order = Long.compare(partitionId, other.partitionId);
    return order != 0 ? order : Integer.compare(bucket, other.bucket);
  }
}
