package dev.sheaf.planner.catalog;

/// A partition as it is declared, or as a write asks for it. The name of an automatic partition
/// follows from its keys, so two writes that need the same one ask for equal definitions.
///
/// @param buckets 0 leaves the number to the catalog, in which no partition has 0
public record PartitionDefinition(String name, PartitionKeys keys, int buckets) {
  public PartitionDefinition withBuckets(int count) {
    return new PartitionDefinition(name, keys, count);
  }

  /// No automatic partition does.
  public boolean listsSeveralKeys() {
    return keys instanceof PartitionKeys.Listed listed && listed.keys().size() > 1;
  }
}
