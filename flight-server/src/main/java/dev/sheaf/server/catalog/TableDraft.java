package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.PSortedSet;

/// The next version of a table, as one change works it out. It keeps the parts that follow from
/// others in step; [RowsetChanges] and [PartitionChanges] say what changes.
final class TableDraft {
  private final TableState before;
  private final LongUnaryOperator ids;
  private final Instant time;
  private final List<StaleRowset> stale = new ArrayList<>();

  TableDefinition definition;
  TabletSchema schema;
  Epochs epochs;
  PMap<PartitionKeys, Partition> hidden;
  PSortedMap<Long, Instant> dropped;
  RowSummary written;
  long nextAutoValue;

  private PMap<Long, PartitionState> partitions;
  private PSortedSet<TabletId> unflushed;
  private long bufferedBytes;
  private long bytes;
  private long rows;
  private boolean visibleChanged;

  /// @param ids takes so many ids in a row, and returns the first
  TableDraft(TableState before, LongUnaryOperator ids, Instant time) {
    this.before = before;
    this.ids = ids;
    this.time = time;
    this.definition = before.definition();
    this.schema = before.schema();
    this.epochs = before.epochs();
    this.hidden = before.hidden();
    this.dropped = before.dropped();
    this.written = before.written();
    this.nextAutoValue = before.nextAutoValue();
    this.partitions = before.partitions();
    this.unflushed = before.unflushed();
    this.bufferedBytes = before.bufferedBytes();
    this.bytes = before.bytes();
    this.rows = before.rows();
  }

  TableState apply(TableChange change) throws Refusal {
    RowsetChanges rowsets = new RowsetChanges(this);
    PartitionChanges layout = new PartitionChanges(this, before);
    switch (change) {
      case TableChange.Write write -> rowsets.write(write);
      case TableChange.Seal(List<TabletId> tablets) -> tablets.forEach(rowsets::seal);
      case TableChange.Rewrite rewrite -> rowsets.rewrite(rewrite);
      case TableChange.Redefine redefine -> redefine(redefine, layout);
      case TableChange.AddPartitions(List<PartitionDefinition> added) -> layout.add(added);
      case TableChange.AddHidden(List<PartitionDefinition> added) -> layout.addHidden(added);
      case TableChange.DropHidden _ -> hidden.values().forEach(each -> remove(each.id()));
      case TableChange.DropPartitions(List<Long> gone, boolean force) -> layout.drop(gone, force);
      case TableChange.RecoverPartition(String name) -> layout.recover(name);
      case TableChange.ReserveNumbers(long least, long count) ->
          nextAutoValue = LongMath.saturatedAdd(Math.max(nextAutoValue, least), count);
    }
    return build();
  }

  @SuppressWarnings("ReferenceEquality") // An equal copy only costs a new object.
  TableState build() {
    Table table = before.table();
    Partitions visible = table.partitions();
    if (visibleChanged) {
      List<PartitionState> states = partitions.values().stream().filter(this::isVisible).toList();
      visible = new Partitions(Lists.transform(states, PartitionState::partition));
      rows = states.stream().mapToLong(PartitionState::rows).sum();
    }
    if (visibleChanged || definition != table.definition()) {
      table = new Table(table.id(), table.database(), definition, visible);
    }
    return new TableState(
        table,
        schema,
        epochs,
        partitions,
        hidden,
        dropped,
        unflushed,
        bufferedBytes,
        bytes,
        rows,
        written,
        nextAutoValue);
  }

  List<StaleRowset> stale() {
    return stale;
  }

  Instant time() {
    return time;
  }

  long takeIds(int count) {
    return ids.applyAsLong(count);
  }

  String name() {
    return before.table().qualifiedName();
  }

  long rows() {
    return rows;
  }

  /// In the order of their ids.
  List<PartitionState> partitions() {
    return List.copyOf(new TreeMap<>(partitions).values());
  }

  int partitionCount() {
    return partitions.size() - dropped.size();
  }

  boolean has(long partitionId) {
    return partitions.containsKey(partitionId);
  }

  PartitionState partition(long id) {
    return requireNonNull(partitions.get(id));
  }

  List<Rowset> rowsets(TabletId tablet) {
    return partition(tablet.partitionId()).rowsets(tablet.bucket());
  }

  /// Tells that a partition has come into the sight of statements, left it, or changed its buckets.
  void showOrHide() {
    visibleChanged = true;
  }

  /// Adds a partition, or replaces one with all its rowsets.
  void put(PartitionState state) {
    if (has(state.id())) {
      account(partition(state.id()), -1);
    }
    partitions = partitions.plus(state.id(), state);
    account(state, 1);
  }

  /// For good.
  void remove(long partitionId) {
    PartitionState state = partition(partitionId);
    for (TabletId tablet : state.tabletIds()) {
      rowsets(tablet).forEach(rowset -> retire(tablet, rowset, rowset.segments().toList()));
    }
    account(state, -1);
    partitions = partitions.minus(partitionId);
    dropped = dropped.minus(partitionId);
    if (state.partition().equals(hidden.get(state.partition().keys()))) {
      hidden = hidden.minus(state.partition().keys());
    }
  }

  void put(TabletId tablet, List<Rowset> rowsets) {
    PartitionState old = partition(tablet.partitionId());
    long added = liveRows(rowsets) - liveRows(old.rowsets(tablet.bucket()));
    long buffered = bufferedBytes(rowsets);
    bytes += bytes(rowsets) - bytes(old.rowsets(tablet.bucket()));
    bufferedBytes += buffered - bufferedBytes(old.rowsets(tablet.bucket()));
    unflushed = buffered > 0 ? unflushed.plus(tablet) : unflushed.minus(tablet);
    rows += dropped.containsKey(old.id()) ? 0 : added;
    partitions =
        partitions.plus(
            old.id(),
            new PartitionState(
                old.partition(),
                old.version(),
                old.revision(),
                old.changedAt(),
                old.rows() + added,
                old.firstTabletId(),
                old.tablets().with(tablet.bucket() - TabletId.STRAYS, List.copyOf(rowsets))));
  }

  void advance(long partitionId, int versions, int revisions) {
    PartitionState old = partition(partitionId);
    partitions =
        partitions.plus(
            partitionId,
            new PartitionState(
                old.partition(),
                old.version() + versions,
                old.revision() + revisions,
                versions > 0 ? time : old.changedAt(),
                old.rows(),
                old.firstTabletId(),
                old.tablets()));
  }

  /// Notes that the tablet is done with these segments of a rowset.
  void retire(TabletId tablet, Rowset rowset, List<SegmentInfo> segments) {
    if (!segments.isEmpty()) {
      stale.add(
          new StaleRowset(
              before.id(),
              partition(tablet.partitionId()).numberOf(tablet.bucket()),
              rowset.id(),
              rowset.firstVersion(),
              rowset.lastVersion(),
              segments));
    }
  }

  private void redefine(TableChange.Redefine change, PartitionChanges layout) throws Refusal {
    if (change.replaced() != epochs.definition()) {
      throw Refusal.conflict("Table " + name() + " was altered meanwhile");
    }
    definition = change.definition();
    schema = TabletSchemas.of(definition);
    boolean moves = !definition.distribution().equals(before.definition().distribution());
    epochs =
        new Epochs(
            epochs.definition() + 1,
            epochs.segments() + (TabletSchemas.needsRewriting(before.schema(), schema) ? 1 : 0),
            epochs.buckets() + (moves ? 1 : 0));
    if (moves) {
      layout.redistribute();
    }
  }

  private boolean isVisible(PartitionState state) {
    return !dropped.containsKey(state.id())
        && !state.partition().equals(hidden.get(state.partition().keys()));
  }

  private void account(PartitionState state, int sign) {
    bytes += sign * state.bytes();
    for (TabletId tablet : state.tabletIds()) {
      long buffered = bufferedBytes(state.rowsets(tablet.bucket()));
      if (buffered > 0) {
        bufferedBytes += sign * buffered;
        unflushed = sign > 0 ? unflushed.plus(tablet) : unflushed.minus(tablet);
      }
    }
  }

  private static long liveRows(List<Rowset> rowsets) {
    return sum(rowsets, Rowset::liveRows);
  }

  private static long bufferedBytes(List<Rowset> rowsets) {
    return sum(rowsets, Rowset::bufferedBytes);
  }

  private static long bytes(List<Rowset> rowsets) {
    return sum(rowsets, Rowset::bytes);
  }

  private static long sum(List<Rowset> rowsets, ToLongFunction<Rowset> measure) {
    long sum = 0;
    for (Rowset rowset : rowsets) {
      sum += measure.applyAsLong(rowset);
    }
    return sum;
  }
}
