package dev.sheaf.planner.routing;

import dev.sheaf.planner.catalog.Partition;

/// One bucket of a partition.
public record Tablet(Partition partition, int bucket) {}
