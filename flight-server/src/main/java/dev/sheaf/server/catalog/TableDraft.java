package dev.sheaf.server.catalog;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedSet;
import org.pcollections.PVector;

/// The next version of a table, as one entry works it out.
final class TableDraft {
  private final TableState before;
  private final List<Partition> revealed = new ArrayList<>();
  private PMap<Long, PartitionState> partitions;
  private PMap<PartitionKeys, Partition> hidden;
  private PSortedSet<TabletId> unflushed;
  private long bufferedBytes;
  private long tableRows;
  private RowSummary written;

  TableDraft(TableState before) {
    this.before = before;
    this.partitions = before.partitions();
    this.hidden = before.hidden();
    this.unflushed = before.unflushed();
    this.bufferedBytes = before.bufferedBytes();
    this.tableRows = before.rows();
    this.written = before.written();
  }

  TableState build() {
    Table table = before.table();
    if (!revealed.isEmpty()) {
      table =
          new Table(
              table.id(), table.database(), table.definition(), table.partitions().with(revealed));
    }
    return new TableState(
        table,
        before.layoutEpoch(),
        partitions,
        hidden,
        unflushed,
        bufferedBytes,
        tableRows,
        written);
  }

  void summarize(RowSummary added) {
    written = written.merge(added);
  }

  void addHidden(PartitionDefinition definition, LongSupplier ids) throws Refusal {
    if (hidden.containsKey(definition.keys()) || isVisible(definition.keys())) {
      return;
    }
    if (partitions.size() >= Partitions.MAX_COUNT) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "Table %s would have more than %s partitions; partition it more coarsely"
              .formatted(name(), Partitions.MAX_COUNT));
    }
    Partition partition = new Partition(ids.getAsLong(), definition);
    hidden = hidden.plus(definition.keys(), partition);
    partitions = partitions.plus(partition.id(), PartitionState.empty(partition));
  }

  void dropHidden() {
    partitions = partitions.minusAll(hidden.values().stream().map(Partition::id).toList());
    hidden = HashTreePMap.empty();
  }

  void add(Entry.Addition addition, List<UUID> holders) throws Refusal {
    TabletId tablet = addition.tablet();
    PartitionState partition = partitionOf(tablet);
    long version = before.partition(tablet.partitionId()).version() + 1;
    PVector<Rowset> rowsets = partition.tablets().get(tablet.bucket());
    switch (addition) {
      case Entry.Addition.InFiles(_, List<SegmentInfo> segments) ->
          rowsets = rowsets.plus(new Rowset.Stored(version, version, segments, holders));
      case Entry.Addition.InEntry(_, BufferedRows rows) -> {
        Rowset.Buffered buffer = new Rowset.Buffered(version, version, rows);
        if (!rowsets.isEmpty()
            && rowsets.getLast() instanceof Rowset.Buffered last
            && last.rows().accepts(rows)) {
          buffer = new Rowset.Buffered(last.firstVersion(), version, last.rows().append(rows));
          bufferedBytes -= last.rows().heldBytes();
          rowsets = rowsets.minus(rowsets.size() - 1);
        }
        rowsets = rowsets.plus(buffer);
        bufferedBytes += buffer.rows().heldBytes();
        unflushed = unflushed.plus(tablet);
      }
    }
    tableRows += addition.rowCount();
    replace(partition, version, addition.rowCount(), tablet, rowsets);
    if (hidden.containsKey(partition.partition().keys())) {
      hidden = hidden.minus(partition.partition().keys());
      revealed.add(partition.partition());
    }
  }

  void flush(Entry.Flushed flushed, List<UUID> holders) throws Refusal {
    TabletId tablet = flushed.tablet();
    PartitionState partition = partitionOf(tablet);
    PVector<Rowset> rowsets = partition.tablets().get(tablet.bucket());
    int position =
        Iterables.indexOf(rowsets, each -> each.firstVersion() == flushed.firstVersion());
    int rows = flushed.segments().stream().mapToInt(SegmentInfo::rows).sum();
    if (position < 0
        || !(rowsets.get(position) instanceof Rowset.Buffered buffer)
        || buffer.rowCount() < rows) {
      throw Refusal.conflict("The buffered rows of table " + name() + " were already flushed");
    }
    bufferedBytes -= TableState.bufferedBytes(rowsets);
    rowsets =
        rowsets.with(
            position,
            new Rowset.Stored(
                flushed.firstVersion(), flushed.lastVersion(), flushed.segments(), holders));
    if (buffer.rowCount() > rows) {
      rowsets =
          rowsets.plus(
              position + 1,
              new Rowset.Buffered(
                  flushed.lastVersion() + 1, buffer.lastVersion(), buffer.rows().skip(rows)));
    }
    long bytesLeft = TableState.bufferedBytes(rowsets);
    bufferedBytes += bytesLeft;
    unflushed = bytesLeft == 0 ? unflushed.minus(tablet) : unflushed;
    replace(partition, partition.version(), 0, tablet, rowsets);
  }

  private void replace(
      PartitionState partition,
      long version,
      long addedRows,
      TabletId tablet,
      PVector<Rowset> rowsets) {
    partitions =
        partitions.plus(
            tablet.partitionId(),
            new PartitionState(
                partition.partition(),
                version,
                partition.rows() + addedRows,
                partition.tablets().with(tablet.bucket(), rowsets)));
  }

  private PartitionState partitionOf(TabletId tablet) throws Refusal {
    PartitionState partition = partitions.get(tablet.partitionId());
    if (partition == null || tablet.bucket() >= partition.tablets().size()) {
      throw Refusal.conflict("A partition of table " + name() + " was dropped meanwhile");
    }
    return partition;
  }

  private boolean isVisible(PartitionKeys keys) {
    Partitions visible = before.table().partitions();
    return visible.find(keys.first()).isPresent();
  }

  private String name() {
    return before.table().qualifiedName();
  }
}
