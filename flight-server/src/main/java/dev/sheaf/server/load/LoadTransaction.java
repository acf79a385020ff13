package dev.sheaf.server.load;

import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.store.segment.SegmentId;
import java.util.List;

/// What a load needs of the transaction that it is part of. The calls come from worker threads, one
/// at a time, and may block.
public interface LoadTransaction {
  /// Creates automatic partitions, unless they exist.
  ///
  /// @return the table's partitions, which now hold every key of the wanted ones
  Partitions createPartitions(List<PartitionDefinition> wanted);

  /// Offers the rows of a small write for its log entry. If refused, they are written as segments.
  ///
  /// @param bytes their size in that entry
  /// @param heldBytes the memory that they will take in their tablets' buffers
  boolean admits(long bytes, long heldBytes);

  /// Registers the write if need be. If the load then fails, the file is the transaction's to
  /// remove.
  SegmentId nextSegmentId();

  /// Hears of each file that is written, and stops the load by throwing.
  default void wrote(long bytes) {}

  /// Takes what is to be committed. Called once, as the last step of a load that succeeds.
  void stage(LoadResult result);
}
