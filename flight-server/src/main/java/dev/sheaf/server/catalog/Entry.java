package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.segment.SegmentInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// A change to the catalog. Each names what it was worked out from, and is refused if that is gone.
public sealed interface Entry {
  /// In the place of a write's id, for a change that never had to register.
  long NO_WRITE = 0;

  record CreateDatabase(String name) implements Entry {}

  /// Drops the database's tables and views too. With `force` it cannot be recovered, and if there
  /// is no such database, neither can those that had the name.
  record DropDatabase(String name, boolean force) implements Entry {}

  /// Brings back the last that was dropped with this name.
  record RecoverDatabase(String name) implements Entry {}

  record CreateTable(NewTable table) implements Entry {}

  /// `force` is as for a database.
  record DropTable(String database, String name, boolean force) implements Entry {}

  record RecoverTable(String database, String name) implements Entry {}

  record RenameTable(long tableId, String name) implements Entry {}

  record SwapTables(long tableId, long otherId) implements Entry {}

  /// Makes a view, or gives one that exists another definition.
  record PutView(View view, boolean mayCreate, boolean mayReplace) implements Entry {}

  record DropView(String database, String name) implements Entry {}

  /// Gives a materialized view empty storage, in the place of any that it has.
  ///
  /// @param view as it must still be
  /// @param columns those that it is to have
  record StoreView(
      View view,
      List<View.Column> columns,
      TableDefinition storage,
      long driverId,
      long fingerprint)
      implements Entry {}

  /// Changes some slices of a view, and ends the write. On its own, it is a refresh.
  record FillView(long writeId, long storageId, TableChange rows, Map<Long, Coverage.Step> steps)
      implements Entry {}

  /// A commit, and what it means for views. One that no longer fits is left out, and so is stale.
  record WithViews(Entry commit, List<FillView> views) implements Entry {}

  record RefreshFailed(long storageId, String error) implements Entry {}

  /// Registers a write, which may then make files and partitions.
  record BeginWrite(UUID node, long tableId) implements Entry {}

  /// Registers a write to a new table, which has no name in its database until the write commits.
  record BeginTable(UUID node, NewTable table, boolean replaces) implements Entry {}

  /// Changes a table, as a step of a write if it names one.
  record Change(long writeId, long tableId, TableChange change) implements Entry {
    public Change(long tableId, TableChange change) {
      this(NO_WRITE, tableId, change);
    }
  }

  /// Sends ahead deletions that would make a write's commit too large.
  record StageDeletions(long writeId, List<TableChange.Deletion> deletions) implements Entry {}

  /// Gives up files of an open write that its commit will not name. Nobody may still be writing
  /// them.
  record FreeSegments(long writeId, List<Integer> ordinals) implements Entry {}

  /// Changes a table, and ends the write.
  ///
  /// @param label empty for none
  record Commit(long writeId, long tableId, TableChange change, String label) implements Entry {}

  /// Puts the oldest closed era of a table's history, which starts at `start`, in a file, and ends
  /// the write that made that.
  record ArchiveEra(long writeId, long tableId, Instant start, SegmentInfo file) implements Entry {}

  /// Bars a write from committing, and frees its files.
  record Abort(long writeId) implements Entry {}

  /// Lets go of the labels, dropped things and history that are older than they are kept for.
  record Expire() implements Entry {}

  /// Records that no reader needs the files freed up to an entry. A lone node has deleted them by
  /// then, and the nodes of a cluster do so afterwards.
  record ForgetFiles(long throughIndex) implements Entry {}

  record OfCluster(ClusterChange change) implements Entry {}

  record OfAccess(AccessChange change) implements Entry {}

  /// Makes a user other than root the owner of the database or table that the entry creates.
  record By(long userId, Entry entry) implements Entry {
    public static Entry of(long userId, Entry entry) {
      return userId == Rights.ROOT_ID ? entry : new By(userId, entry);
    }
  }

  /// Several entries, of which all take effect or none.
  record Together(List<Entry> entries) implements Entry {}

  /// A [Change] or [Commit] that was checked against all of a table's rows. It is refused unless
  /// the table still has this [TableState#stamp].
  record Checked(long tableId, long stamp, Entry entry) implements Entry {}

  record NewTable(
      String database, TableDefinition definition, List<PartitionDefinition> partitions) {}
}
