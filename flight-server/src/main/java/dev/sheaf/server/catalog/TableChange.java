package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.statistics.RowSummary;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/// A change to one table. Its state follows from these alone, so a past one can be made again.
public sealed interface TableChange {
  /// Makes what statements have written and deleted visible, in all tablets at once.
  ///
  /// @param statements by partition, how many of them changed it
  /// @param revisions by partition, that of each one which they locked and changed
  /// @param summary of all the added rows
  record Write(
      List<Addition> additions,
      List<Deletion> deletions,
      Map<Long, Integer> statements,
      Map<Long, Long> revisions,
      RowSummary summary)
      implements TableChange {
    public static final Write NOTHING =
        new Write(List.of(), List.of(), Map.of(), Map.of(), RowSummary.EMPTY);

    public Write with(List<Deletion> others, RowSummary otherSummary) {
      return new Write(additions, others, statements, revisions, otherSummary);
    }
  }

  /// Keeps the buffers that these tablets now have from growing, so that they can be flushed.
  record Seal(List<TabletId> tablets) implements TableChange {}

  /// Replaces rowsets with others that have the same live rows: a flush or a compaction.
  ///
  /// @param unused segments that were written for it in vain
  record Rewrite(
      Epochs epochs,
      List<Replacement> replacements,
      Map<Long, Long> revisions,
      List<SegmentId> unused)
      implements TableChange {}

  /// Gives the table a new definition.
  ///
  /// @param replaced the [Epochs#definition] of the one that it was made from
  record Redefine(int replaced, TableDefinition definition) implements TableChange {}

  record AddPartitions(List<PartitionDefinition> partitions) implements TableChange {}

  /// Makes those of the automatic partitions that do not exist. They are hidden until written.
  record AddHidden(List<PartitionDefinition> partitions) implements TableChange {}

  record DropHidden() implements TableChange {}

  /// With `force` they cannot be recovered, and may be ones that were dropped without it.
  record DropPartitions(List<Long> ids, boolean force) implements TableChange {}

  /// Brings back the last that was dropped with this name.
  record RecoverPartition(String name) implements TableChange {}

  /// Sets aside `count` automatic numbers, from the first that is free and not below `least`.
  record ReserveNumbers(long least, long count) implements TableChange {}

  /// New rows of a tablet, and the epochs by which they were routed and written.
  record Addition(TabletId tablet, Epochs epochs, Part part) {}

  /// Rows of the part at a position in a rowset, or among the write's own additions.
  record Deletion(TabletId tablet, long rowsetId, int position, RoaringBitmap rows) {
    /// In the place of a rowset's id.
    public static final long ADDED = 0;
  }

  /// Some neighbouring rowsets of a tablet, and by bucket the segments that take their place.
  record Replacement(
      TabletId tablet, List<Long> rowsetIds, Rowset.Stage stage, Map<Integer, List<Part>> parts) {}
}
