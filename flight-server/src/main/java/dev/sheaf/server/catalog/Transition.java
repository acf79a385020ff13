package dev.sheaf.server.catalog;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentInfo;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Applies one entry, and follows registered writes from their beginning to their end.
final class Transition {
  private static final Outcome DONE = new Outcome.Applied(Entry.NO_WRITE);

  private final CatalogDraft catalog;
  private final NameChanges names;
  private final ClusterChanges cluster;
  private final ViewChanges views;
  private final Catalog before;
  private long ownerId = Rights.ROOT_ID;

  private Transition(Catalog before, Instant time) {
    this.catalog = new CatalogDraft(before, time);
    this.names = new NameChanges(catalog);
    this.cluster = new ClusterChanges(catalog, this::abortWritesOf);
    this.views = new ViewChanges(catalog, names);
    this.before = before;
  }

  static Catalog apply(Catalog before, long index, Proposal proposal) {
    RecentOutcomes outcomes = before.outcomes();
    Transition next = new Transition(before, proposal.time());
    if (outcomes.of(proposal.id()).isPresent()) {
      return next.catalog.build(index, outcomes);
    }
    Outcome outcome;
    try {
      if (proposal.after() != Proposal.SENT_ONCE
          && index - proposal.after() > RecentOutcomes.CAPACITY) {
        throw new Refusal(
            ErrorCode.UNAVAILABLE,
            "The statement reached the log so late that it may or may not have taken effect before");
      }
      outcome = next.apply(proposal.entry());
    } catch (Refusal refusal) {
      outcome = refusal.outcome();
      next = new Transition(before, proposal.time());
      next.abort(writeOf(proposal.entry()));
    }
    return next.catalog.build(index, outcomes.with(proposal.id(), outcome));
  }

  private static long writeOf(Entry entry) {
    return switch (entry) {
      case Entry.Change change -> change.writeId();
      case Entry.Commit commit -> commit.writeId();
      case Entry.ArchiveEra archive -> archive.writeId();
      case Entry.Checked checked -> writeOf(checked.entry());
      case Entry.WithViews both -> writeOf(both.commit());
      case Entry.FillView fill -> fill.writeId();
      default -> Entry.NO_WRITE;
    };
  }

  private Outcome apply(Entry entry) throws Refusal {
    switch (entry) {
      case Entry.CreateDatabase(String name) -> names.createDatabase(name, ownerId);
      case Entry.DropDatabase(String name, boolean force) -> names.dropDatabase(name, force);
      case Entry.RecoverDatabase(String name) -> names.recoverDatabase(name);
      case Entry.CreateTable(Entry.NewTable table) ->
          names.publish(names.stage(table), names.database(table.database()), false, ownerId);
      case Entry.DropTable(String database, String name, boolean force) ->
          names.dropTable(names.database(database), name, force);
      case Entry.RecoverTable(String database, String name) ->
          names.recoverTable(names.database(database), name);
      case Entry.RenameTable(long tableId, String name) ->
          names.rename(catalog.table(tableId), name);
      case Entry.SwapTables(long tableId, long otherId) ->
          names.swap(catalog.table(tableId), catalog.table(otherId));
      case Entry.PutView put -> names.putView(put);
      case Entry.DropView(String database, String name) ->
          names.dropView(names.database(database), name);
      case Entry.StoreView store -> views.store(store);
      case Entry.FillView fill -> views.put(fill.storageId(), fill(fill).with(catalog.time, ""));
      case Entry.WithViews(Entry commit, List<Entry.FillView> fills) -> {
        Outcome outcome = apply(commit);
        if (outcome instanceof Outcome.Applied) {
          for (Entry.FillView each : fills) {
            follow(each);
          }
        }
        return outcome;
      }
      case Entry.RefreshFailed(long storageId, String error) -> {
        Coverage coverage = views.of(storageId);
        views.put(storageId, coverage.with(coverage.refreshedAt(), error));
      }
      case Entry.BeginWrite(UUID node, long tableId) -> {
        return begin(node, catalog.table(tableId), null);
      }
      case Entry.BeginTable(UUID node, Entry.NewTable table, boolean replaces) -> {
        Database database = names.database(table.database());
        NameChanges.checkName(database, table.definition().name(), replaces, false);
        return begin(
            node, names.stage(table), new OpenWrite.Placement(database.id(), replaces, ownerId));
      }
      case Entry.Change(long writeId, long tableId, TableChange change) -> {
        TableState table = target(tableId, write(writeId), change);
        TableState after = catalog.change(table, change);
        if (change instanceof TableChange.Redefine) {
          Database home = catalog.homeOf(after);
          catalog.put(home.with(home.grants().following(table.definition(), after.definition())));
        }
        if (change instanceof TableChange.ReserveNumbers(long least, _)) {
          return new Outcome.Applied(Math.max(table.nextAutoValue(), least));
        }
      }
      case Entry.Checked(long tableId, long stamp, Entry checked) -> {
        if (catalog.table(tableId).stamp() != stamp) {
          throw Refusal.conflict("The table changed while its unique indexes were checked");
        }
        return checked instanceof Entry.Commit commit ? commit(commit, true) : apply(checked);
      }
      case Entry.OfCluster(ClusterChange change) -> cluster.apply(change, before);
      case Entry.OfAccess(AccessChange change) -> new AccessChanges(catalog, names).apply(change);
      case Entry.By(long userId, Entry creation) -> {
        ownerId = userId;
        return apply(creation);
      }
      case Entry.Together(List<Entry> entries) -> {
        for (Entry each : entries) {
          var _ = apply(each);
        }
      }
      case Entry.StageDeletions(long writeId, List<TableChange.Deletion> more) ->
          stage(open(writeId), more);
      case Entry.FreeSegments(long writeId, List<Integer> ordinals) ->
          catalog.freeFilesOf(open(writeId).id(), ordinals);
      case Entry.Commit commit -> {
        return commit(commit, false);
      }
      case Entry.ArchiveEra archive -> archive(archive);
      case Entry.Abort(long writeId) -> abort(writeId);
      case Entry.Expire _ -> new Expiry(catalog).run();
      case Entry.ForgetFiles(long throughIndex) -> {
        catalog.freed.headMap(throughIndex, true).values().forEach(cluster::forget);
        catalog.freed = catalog.freed.tailMap(throughIndex, false);
      }
    }
    return DONE;
  }

  private Outcome begin(UUID node, TableState table, OpenWrite.@Nullable Placement placement) {
    long id = catalog.takeIds(1);
    catalog.writes =
        catalog.writes.plus(id, new OpenWrite(id, node, table.id(), placement, List.of()));
    return new Outcome.Applied(id);
  }

  private void stage(OpenWrite write, List<TableChange.Deletion> more) {
    catalog.writes =
        catalog.writes.plus(
            write.id(),
            new OpenWrite(
                write.id(),
                write.node(),
                write.tableId(),
                write.placement(),
                both(write.deletions(), more)));
  }

  private Outcome commit(Entry.Commit commit, boolean isChecked) throws Refusal {
    OpenWrite write = write(commit.writeId());
    TableChange change = commit.change();
    TableState table = target(commit.tableId(), write, change);
    if (!commit.label().isEmpty()) {
      long databaseId =
          write != null && write.placement() instanceof OpenWrite.Placement(long planned, _, _)
              ? planned
              : catalog.homeOf(table).id();
      if (catalog.labels.has(databaseId, commit.label(), table.id())) {
        abort(commit.writeId());
        return new Outcome.Repeated();
      }
      catalog.labels =
          catalog.labels.with(
              new Labels.Key(databaseId, commit.label()), new Labels.Use(table.id(), catalog.time));
    }
    if (!isChecked
        && change instanceof TableChange.Write rows
        && !rows.additions().isEmpty()
        && !table.definition().uniqueIndexes().isEmpty()) {
      throw Refusal.conflict("The table got a unique index meanwhile");
    }
    cluster.requireHolders(segmentsOf(change));
    if (write != null && change instanceof TableChange.Write rows) {
      change = rows.with(both(write.deletions(), rows.deletions()), rows.summary());
    }
    table = catalog.change(table, change);
    if (write != null) {
      if (write.placement()
          instanceof OpenWrite.Placement(long databaseId, boolean replaces, long owner)) {
        String name = table.table().database();
        Database database = catalog.databases.get(Names.key(name));
        if (database == null || database.id() != databaseId) {
          throw Refusal.conflict("Database " + name + " was dropped meanwhile");
        }
        names.publish(table, database, replaces, owner);
      }
      end(write);
    }
    return DONE;
  }

  /// Returns what the view then covers.
  private Coverage fill(Entry.FillView fill) throws Refusal {
    Coverage next = views.of(fill.storageId()).after(fill.steps());
    var _ = commit(new Entry.Commit(fill.writeId(), fill.storageId(), fill.rows(), ""), false);
    return next;
  }

  /// A conflict shows before anything is changed, so the rest of the entry can stand.
  private void follow(Entry.FillView fill) throws Refusal {
    try {
      views.put(fill.storageId(), fill(fill));
    } catch (Refusal refusal) {
      if (!refusal.isConflict()) {
        throw refusal;
      }
      abort(fill.writeId());
    }
  }

  private void archive(Entry.ArchiveEra archive) throws Refusal {
    TableHistory history = catalog.histories.get(archive.tableId());
    if (history == null) {
      throw Refusal.conflict("The table's history ended meanwhile");
    }
    cluster.requireHolders(Stream.of(archive.file()));
    catalog.histories =
        catalog.histories.plus(
            archive.tableId(), history.archived(archive.start(), archive.file()));
    end(open(archive.writeId()));
  }

  /// A dropped table's rows are still flushed, but nothing else reaches it.
  private TableState target(long tableId, @Nullable OpenWrite write, TableChange change)
      throws Refusal {
    TableState table = catalog.table(tableId);
    boolean isUpkeep = change instanceof TableChange.Seal || change instanceof TableChange.Rewrite;
    if (!isUpkeep
        && !catalog.coverages.containsKey(tableId)
        && (write == null || write.placement() == null)) {
      var _ = catalog.homeOf(table);
    }
    return table;
  }

  /// Does nothing to a write that has ended, so the files of one that committed are never freed.
  private void abort(long writeId) {
    OpenWrite write = catalog.writes.get(writeId);
    if (write != null) {
      catalog.freeFilesOf(writeId);
      if (write.placement() != null) {
        catalog.purgeTable(write.tableId());
      }
      end(write);
    }
  }

  private void abortWritesOf(UUID node) {
    catalog.writes.values().stream()
        .filter(write -> write.node().equals(node))
        .map(OpenWrite::id)
        .sorted()
        .forEach(this::abort);
  }

  private static Stream<SegmentInfo> segmentsOf(TableChange change) {
    Stream<Part> parts =
        switch (change) {
          case TableChange.Write write ->
              write.additions().stream().map(TableChange.Addition::part);
          case TableChange.Rewrite rewrite ->
              rewrite.replacements().stream()
                  .flatMap(each -> each.parts().values().stream())
                  .flatMap(List::stream);
          default -> Stream.empty();
        };
    return parts.flatMap(
        part -> part instanceof Part.Stored stored ? Stream.of(stored.segment()) : Stream.empty());
  }

  /// Hidden partitions last as long as any write that might be using them.
  private void end(OpenWrite write) {
    catalog.writes = catalog.writes.minus(write.id());
    TableState table = catalog.find(write.tableId());
    if (table != null
        && !table.hidden().isEmpty()
        && catalog.writes.values().stream().noneMatch(other -> other.tableId() == table.id())) {
      Refusal.never(() -> catalog.change(table, new TableChange.DropHidden()));
    }
  }

  private @Nullable OpenWrite write(long id) throws Refusal {
    return id == Entry.NO_WRITE ? null : open(id);
  }

  private OpenWrite open(long id) throws Refusal {
    return Optional.ofNullable(catalog.writes.get(id))
        .orElseThrow(() -> Refusal.conflict("The write was aborted"));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return first.isEmpty() ? second : Stream.concat(first.stream(), second.stream()).toList();
  }
}
