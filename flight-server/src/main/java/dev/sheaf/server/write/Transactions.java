package dev.sheaf.server.write;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.load.LoadResult;
import dev.sheaf.server.load.LoadTransaction;
import dev.sheaf.server.load.TabletWriter;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Starts the writes of statements.
public final class Transactions {
  private final Committer committer;
  private final BufferQuota quota;
  private final Maintenance maintenance;
  private final WriteOptions options;

  public Transactions(
      Committer committer, BufferQuota quota, Maintenance maintenance, WriteOptions options) {
    this.committer = committer;
    this.quota = quota;
    this.maintenance = maintenance;
    this.options = options;
  }

  /// A write to a table as the statement saw it. It registers only if it comes to need that.
  public Transaction append(TableState table, Workspace workspace) {
    return new Transaction(table, null, workspace);
  }

  /// A write to a new table, which nobody sees before the commit.
  public Transaction create(Entry.NewTable table, boolean replaces, Workspace workspace) {
    Registration write =
        new Registration(committer, new Entry.BeginTable(committer.node(), table, replaces));
    Catalog now = committer.catalog();
    long tableId = requireNonNull(now.writes().get(write.id())).tableId();
    return new Transaction(now.tableState(tableId).orElseThrow(), write, workspace);
  }

  /// One statement's write. It has no effect unless [#commit] returns, and must be closed once its
  /// load has stopped.
  public final class Transaction implements LoadTransaction, AutoCloseable {
    private final TableState target;
    private final Workspace workspace;
    private final List<Entry.Addition> additions = new ArrayList<>();
    private @Nullable Registration registration;
    private @Nullable LoadResult result;
    private RowSummary summary = RowSummary.EMPTY;
    private long admittedBytes;

    private Transaction(
        TableState target, @Nullable Registration registration, Workspace workspace) {
      this.target = target;
      this.registration = registration;
      this.workspace = workspace;
    }

    public Table table() {
      return target.table();
    }

    @Override
    public Partitions createPartitions(List<PartitionDefinition> wanted) {
      committer.commit(new Entry.AddPartitions(writeId(), wanted));
      return committer
          .catalog()
          .tableState(table().id())
          .orElseThrow(
              () ->
                  new SheafException(
                      ErrorCode.CONFLICT,
                      "Table " + table().qualifiedName() + " was dropped or replaced meanwhile"))
          .writablePartitions();
    }

    @Override
    public boolean takeRows(Map<Tablet, Batch> tablets) {
      TabletSchema schema = TabletWriter.schemaOf(table().definition());
      VectorBuffer scratch = workspace.newVectorBuffer();
      List<Entry.Addition> copies = new ArrayList<>();
      long bytes = 0;
      long heldBytes = 0;
      for (Map.Entry<Tablet, Batch> tablet : tablets.entrySet()) {
        BufferedRows rows = BufferedRows.copyOf(schema, tablet.getValue(), scratch);
        copies.add(new Entry.Addition.InEntry(TabletId.of(tablet.getKey()), rows));
        bytes += rows.bytes();
        heldBytes += rows.heldBytes();
        if (bytes > options.smallWriteBytes()) {
          return false;
        }
      }
      if (!quota.admit(table().id(), heldBytes)) {
        return false;
      }
      admittedBytes = heldBytes;
      additions.addAll(copies);
      for (Batch rows : tablets.values()) {
        summary = summary.merge(RowSummary.of(schema, rows, workspace));
      }
      return true;
    }

    @Override
    public long writeId() {
      if (registration == null) {
        registration =
            new Registration(committer, new Entry.BeginWrite(committer.node(), table().id()));
      }
      return registration.id();
    }

    @Override
    public void stage(LoadResult staged) {
      if (staged
          instanceof
          LoadResult.Segments(Map<Tablet, List<SegmentInfo>> tablets, RowSummary written)) {
        summary = written;
        tablets.forEach(
            (tablet, segments) ->
                additions.add(new Entry.Addition.InFiles(TabletId.of(tablet), segments)));
      }
      result = staged;
    }

    /// Makes the whole write durable and visible, and returns its number of rows.
    public long commit() {
      long rows = requireNonNull(result, "The load has not finished").rowCount();
      if (rows > 0 || registration != null) {
        committer.commit(
            new Entry.Commit(
                registration == null ? Entry.NO_WRITE : registration.id(),
                table().id(),
                target.layoutEpoch(),
                result instanceof LoadResult.Segments ? List.of(committer.node()) : List.of(),
                additions,
                summary));
      }
      Catalog now = committer.catalog();
      if (now.tableState(table().id()).filter(state -> quota.isFilling(now, state)).isPresent()) {
        maintenance.wake();
      }
      return rows;
    }

    @Override
    public void close() {
      if (admittedBytes > 0) {
        quota.settle(table().id(), admittedBytes);
        admittedBytes = 0;
      }
      if (registration != null) {
        registration.close();
      }
    }
  }
}
