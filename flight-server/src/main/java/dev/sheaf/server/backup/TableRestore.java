package dev.sheaf.server.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.catalog.Epochs;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.upkeep.Rewriter;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.Registration;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.statistics.RowSummary;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Makes a new table that has the rows of one in a backup. It is a registered write, so nobody sees
/// the table before its commit, and closing it before then leaves nothing.
final class TableRestore implements Closeable {
  /// Well within what a log entry may have.
  private static final long ENTRY_BYTES = 4 << 20;

  private final TableState saved;
  private final Committer committer;
  private final Registration write;
  private final TableState table;
  private final List<TableChange.Addition> unsent = new ArrayList<>();
  private long unsentBytes;
  private RowSummary summary;

  /// @param target its database, and its name if that is not the saved one
  TableRestore(TableState saved, Securable target, long ownerId, Committer committer) {
    TableDefinition definition =
        target.relation().isEmpty()
            ? saved.definition()
            : saved.definition().with(draft -> draft.name = target.relation());
    Entry.NewTable empty =
        new Entry.NewTable(
            target.database(),
            definition,
            Lists.transform(saved.table().partitions().list(), Partition::definition));
    this.saved = saved;
    this.summary = saved.written();
    this.committer = committer;
    this.write =
        new Registration(
            committer, Entry.By.of(ownerId, new Entry.BeginTable(committer.node(), empty, false)));
    Catalog catalog = committer.catalog();
    this.table =
        Committer.present(catalog, requireNonNull(catalog.writes().get(write.id())).tableId());
  }

  /// Copies the rows, and returns the entry that publishes the table.
  Entry fill(
      BackupPlace backups,
      SegmentStore store,
      Rewriter rewriter,
      Workspace workspace,
      Runnable checkpoint) {
    List<TableChange.Addition> additions = new ArrayList<>();
    for (PartitionState partition : saved.visiblePartitions().toList()) {
      long id = table.table().partitions().named(partition.partition().name()).orElseThrow().id();
      for (TabletId tablet : partition.tabletIds()) {
        for (Rowset rowset : saved.rowsets(tablet)) {
          if (rowset.isBuffered()) {
            // A buffer may be larger than a log entry.
            rewriter
                .flushApart(saved, tablet, rowset, write, workspace, checkpoint)
                .forEach(
                    (bucket, parts) ->
                        parts.forEach(
                            part ->
                                additions.add(
                                    new TableChange.Addition(
                                        new TabletId(id, bucket), table.epochs(), part))));
            continue;
          }
          for (Part part : rowset.parts()) {
            SegmentInfo copy =
                backups.fetch(
                    ((Part.Stored) part).segment(), store, write.nextSegmentId(), checkpoint);
            additions.add(
                new TableChange.Addition(
                    new TabletId(id, tablet.bucket()),
                    epochsOf(rowset),
                    new Part.Stored(copy, part.marks())));
          }
        }
      }
    }
    store.syncFolder();
    committer.replicate(
        table,
        additions.stream()
            .collect(
                Collectors.toMap(
                    each -> ((Part.Stored) each.part()).segment(), TableChange.Addition::tablet)),
        checkpoint);
    additions.forEach(this::add);
    send();
    return new Entry.Commit(
        write.id(), table.id(), new TableChange.ReserveNumbers(saved.nextAutoValue(), 0), "");
  }

  @Override
  public void close() {
    write.close();
  }

  /// Segments that were still to be rewritten after an ALTER stay so.
  private Epochs epochsOf(Rowset rowset) {
    Epochs now = table.epochs();
    return rowset.epoch() == saved.epochs().segments()
        ? now
        : new Epochs(now.definition(), now.segments() - 1, now.buckets());
  }

  private void add(TableChange.Addition addition) {
    unsent.add(addition);
    unsentBytes += EntryFormat.encode(addition.part()).length;
    if (unsentBytes >= ENTRY_BYTES) {
      send();
    }
  }

  private void send() {
    if (!unsent.isEmpty()) {
      Map<Long, Integer> statements = new HashMap<>();
      unsent.forEach(each -> statements.put(each.tablet().partitionId(), 1));
      committer.commit(
          new Entry.Change(
              write.id(),
              table.id(),
              new TableChange.Write(
                  List.copyOf(unsent), List.of(), statements, Map.of(), summary)));
      summary = RowSummary.EMPTY;
      unsent.clear();
      unsentBytes = 0;
    }
  }
}
