package dev.sheaf.server.query;

import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;

/// The stored rows of one pinned version of the catalog, against which a plan was made. Whoever
/// pins it keeps its files and buffers until the statement has ended.
public interface Snapshot {
  TabletRows tablet(Table table, Partition partition, int bucket);
}
