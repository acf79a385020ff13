package dev.sheaf.server.load;

import java.util.List;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
/// What a load needs of the transaction that it is part of. The calls come from worker threads, one
/// at a time, and may block.
public interface LoadTransaction {
  /// Creates automatic partitions, unless they exist.
  ///
  /// @return the table's partitions, which now hold every key of the wanted ones
  Partitions createPartitions(List<PartitionDefinition> wanted);

  /// Whether a small write of this size may go in its log entry. If not, it is written as segments.
  boolean acceptsRows(long bytes);

  /// Registers the write. Called at most once, before its first segment. If the load then fails,
  /// the files with this id are the transaction's to remove.
  long writeId();

  /// Takes what is to be committed. Called once, as the last step of a load that succeeds.
  void stage(LoadResult result);
}
