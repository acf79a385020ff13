package dev.sheaf.planner.catalog;

/// A partition as it is declared, or as a write asks for it. The name of an automatic partition
/// follows from its keys, so two writes that need the same one ask for equal definitions.
public record PartitionDefinition(String name, PartitionKeys keys, int buckets) {}
