package dev.sheaf.server.catalog;

import dev.sheaf.planner.routing.Tablet;

/// A bucket of a partition.
public record TabletId(long partitionId, int bucket) implements Comparable<TabletId> {
  /// In a bucket's place, for the rows that were routed before the buckets last changed. Whatever
  /// looks in any bucket looks among these too, until compaction has moved them.
  public static final int STRAYS = -1;

  public static TabletId of(Tablet tablet) {
    return new TabletId(tablet.partition().id(), tablet.bucket());
  }

  public TabletId strays() {
    return new TabletId(partitionId, STRAYS);
  }

  public boolean isStrays() {
    return bucket == STRAYS;
  }

  @Override
  public int compareTo(TabletId other) {
    int order = Long.compare(partitionId, other.partitionId);
    return order != 0 ? order : Integer.compare(bucket, other.bucket);
  }
}
