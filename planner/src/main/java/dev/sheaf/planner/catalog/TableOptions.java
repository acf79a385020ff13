package dev.sheaf.planner.catalog;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;

/// What a table's properties say, apart from those that name columns.
///
/// @param colocateWith the name of the tables whose buckets share nodes with its own, or empty
/// @param rowCopy whether each row is also stored in one piece, for lookups
/// @param history how far back `FOR TIMESTAMP AS OF` reaches
/// @param partitionRules the properties that a [PartitionSchedule] is made from
public record TableOptions(
    Compression compression,
    int replicas,
    String colocateWith,
    boolean rowCopy,
    Duration history,
    ImmutableSortedMap<String, String> partitionRules) {
  public static final TableOptions DEFAULT =
      new TableOptions(Compression.LZ4, 3, "", false, Duration.ZERO, ImmutableSortedMap.of());
}
