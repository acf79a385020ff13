package dev.sheaf.planner.catalog;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Where a cluster's tablets are. It only guides the work: any node can read any tablet.
public interface Locations {
  /// The node that coordinates the statement.
  UUID self();

  /// All that can take work.
  List<UUID> nodes();

  /// The tablets of a partition, by bucket.
  List<Holding> of(Table table, Partition partition);

  /// Whether some of a partition's rows are not in the bucket that their hash names.
  boolean hasStrays(Table table, Partition partition);

  /// One tablet.
  ///
  /// @param bufferedBytes of the rows that are in no segment yet
  /// @param nodes those that can take work and have all its segments, or null if it makes no
  ///   difference where it is read
  record Holding(long rows, long bufferedBytes, @Nullable List<UUID> nodes) {}
}
