package dev.sheaf.server.load;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.routing.Tablet;
import java.util.List;
import java.util.Map;

/// What a load needs of the transaction that it is part of. The calls come from worker threads, one
/// at a time, and may block.
public interface LoadTransaction {
  /// Creates automatic partitions, unless they exist.
  ///
  /// @return the table's partitions, which now hold every key of the wanted ones
  Partitions createPartitions(List<PartitionDefinition> wanted);

  /// Offers the rows of a small write for its log entry. If refused, they are written as segments.
  boolean takeRows(Map<Tablet, Batch> tablets);

  /// Registers the write. Called at most once, before its first segment. If the load then fails,
  /// the files with this id are the transaction's to remove.
  long writeId();

  /// Takes what is to be committed. Called once, as the last step of a load that succeeds.
  void stage(LoadResult result);
}
