package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.PSortedSet;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/// A table and its rows.
///
/// @param table what statements see. It is a new object only when it differs
/// @param partitions by id, hidden and dropped ones too
/// @param hidden automatic partitions that no write has committed to yet
/// @param dropped when each partition that can still be recovered was dropped, by id
/// @param unflushed the tablets that have buffered rows
/// @param bytes of the segments and buffered rows of all its partitions
/// @param rows those of the partitions that statements see
/// @param written every row that was committed since the table was last empty
/// @param nextAutoValue above every automatic number that may have been given out
public record TableState(
    Table table,
    TabletSchema schema,
    Epochs epochs,
    PMap<Long, PartitionState> partitions,
    PMap<PartitionKeys, Partition> hidden,
    PSortedMap<Long, Instant> dropped,
    PSortedSet<TabletId> unflushed,
    long bufferedBytes,
    long bytes,
    long rows,
    RowSummary written,
    long nextAutoValue) {
  /// One that has no partitions yet.
  static TableState empty(long id, String database, TableDefinition definition) {
    return new TableState(
        new Table(id, database, definition, new Partitions(List.of())),
        TabletSchemas.of(definition),
        Epochs.FIRST,
        HashTreePMap.empty(),
        HashTreePMap.empty(),
        TreePMap.empty(),
        TreePSet.empty(),
        0,
        0,
        0,
        RowSummary.EMPTY,
        definition.columns().stream().mapToLong(ColumnDefinition::autoIncrementFrom).sum());
  }

  public long id() {
    return table.id();
  }

  public TableDefinition definition() {
    return table.definition();
  }

  /// Whether it stands for a table whose rows the user may not know of.
  public boolean isOutline() {
    return rows < 0;
  }

  static TableState outline(long id, String database, TableDefinition definition) {
    TableState none = empty(id, database, definition);
    return new TableState(
        none.table,
        none.schema,
        none.epochs,
        none.partitions,
        none.hidden,
        none.dropped,
        none.unflushed,
        0,
        0,
        -1,
        none.written,
        0);
  }

  /// Tells apart the states that differ in their rows or their definition.
  public long stamp() {
    long stamp = epochs.definition();
    for (Partition partition : table.partitions().list()) {
      stamp += Hashes.ofLong(partition.id()) * (partition(partition.id()).version() - 1);
    }
    return stamp;
  }

  public TableStatistics statistics() {
    return new Estimates(this);
  }

  public PartitionState partition(long id) {
    return requireNonNull(partitions.get(id));
  }

  /// Those that statements see, in the order of their keys.
  public Stream<PartitionState> visiblePartitions() {
    return table.partitions().list().stream().map(each -> partition(each.id()));
  }

  public List<Rowset> rowsets(TabletId tablet) {
    return partition(tablet.partitionId()).rowsets(tablet.bucket());
  }

  public Stream<SegmentInfo> segments() {
    return partitions.values().stream().flatMap(PartitionState::segments);
  }

  /// The partitions to which a registered write may route rows.
  public Partitions writablePartitions() {
    return hidden.isEmpty() ? table.partitions() : table.partitions().with(hidden.values());
  }
}
