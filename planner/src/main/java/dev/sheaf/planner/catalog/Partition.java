package dev.sheaf.planner.catalog;

/// A partition that exists. Its tablets are its buckets, numbered from 0.
///
/// @param id given by the catalog, and never reused
public record Partition(long id, PartitionDefinition definition) {
  public String name() {
    return definition.name();
  }

  public PartitionKeys keys() {
    return definition.keys();
  }

  public int buckets() {
    return definition.buckets();
  }
}
