package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.util.List;
import java.util.UUID;

/// A change to the catalog. Each names what it was worked out from, and is refused if that is gone.
public sealed interface Entry {
  /// In the place of a write's id, for a small write that never had to register.
  long NO_WRITE = 0;

  record CreateDatabase(String name) implements Entry {}

  /// Drops the database's tables and views too.
  record DropDatabase(String name) implements Entry {}

  record CreateTable(NewTable table) implements Entry {}

  record DropTable(String database, String name) implements Entry {}

  /// Makes a view, or gives one that exists another definition.
  record PutView(View view, boolean mayCreate, boolean mayReplace) implements Entry {}

  record DropView(String database, String name) implements Entry {}

  /// Registers a write, which may then make files and partitions.
  record BeginWrite(UUID node, long tableId) implements Entry {}

  /// Registers a write to a new table, which has no name in its database until the write commits.
  record BeginTable(UUID node, NewTable table, boolean replaces) implements Entry {}

  /// Makes those of the automatic partitions that do not exist. They are hidden until written.
  record AddPartitions(long writeId, List<PartitionDefinition> partitions) implements Entry {}

  /// Makes a write visible in all its tablets, and ends it.
  ///
  /// @param holders the nodes that have its segments
  /// @param summary of all its rows
  record Commit(
      long writeId,
      long tableId,
      long layoutEpoch,
      List<UUID> holders,
      List<Addition> additions,
      RowSummary summary)
      implements Entry {}

  /// Replaces buffered rows with segments, and ends the write that made those.
  record Flush(
      long writeId, long tableId, long layoutEpoch, List<UUID> holders, List<Flushed> rowsets)
      implements Entry {}

  /// Bars a write from committing, and frees its files.
  record Abort(long writeId) implements Entry {}

  /// Records that the files freed up to an entry have been deleted.
  record ForgetFiles(long throughIndex) implements Entry {}

  record NewTable(
      String database, TableDefinition definition, List<PartitionDefinition> partitions) {}

  /// What a write adds to one tablet.
  sealed interface Addition {
    TabletId tablet();

    default long rowCount() {
      return switch (this) {
        case InEntry(_, BufferedRows rows) -> rows.rows();
        case InFiles(_, List<SegmentInfo> segments) ->
            segments.stream().mapToLong(SegmentInfo::rows).sum();
      };
    }

    record InEntry(TabletId tablet, BufferedRows rows) implements Addition {}

    record InFiles(TabletId tablet, List<SegmentInfo> segments) implements Addition {}
  }

  /// The segments hold a buffered rowset as it was at `lastVersion`. Later rows stay buffered.
  record Flushed(
      TabletId tablet, long firstVersion, long lastVersion, List<SegmentInfo> segments) {}
}
