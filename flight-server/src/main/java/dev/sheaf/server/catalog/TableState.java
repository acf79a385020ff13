package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedSet;
import org.pcollections.TreePSet;

/// A table and its rows.
///
/// @param table what statements see. It is a new object only when it differs
/// @param layoutEpoch changes whenever rows that were routed or encoded earlier no longer fit
/// @param partitions by id, hidden ones too
/// @param hidden automatic partitions that no write has committed to yet
/// @param unflushed the tablets that have buffered rows
/// @param written every row that was ever committed to the table
public record TableState(
    Table table,
    long layoutEpoch,
    PMap<Long, PartitionState> partitions,
    PMap<PartitionKeys, Partition> hidden,
    PSortedSet<TabletId> unflushed,
    long bufferedBytes,
    long rows,
    RowSummary written) {

  /// Works out the parts that follow from the others.
  static TableState of(
      Table table,
      long layoutEpoch,
      List<PartitionState> partitions,
      List<Partition> hidden,
      RowSummary written) {
    Map<Long, PartitionState> byId = new HashMap<>();
    List<TabletId> unflushed = new ArrayList<>();
    long bytes = 0;
    for (PartitionState state : partitions) {
      byId.put(state.partition().id(), state);
      for (int bucket = 0; bucket < state.tablets().size(); bucket++) {
        long tabletBytes = bufferedBytes(state.tablets().get(bucket));
        if (tabletBytes > 0) {
          unflushed.add(new TabletId(state.partition().id(), bucket));
          bytes += tabletBytes;
        }
      }
    }
    return new TableState(
        table,
        layoutEpoch,
        HashTreePMap.from(byId),
        HashTreePMap.from(Maps.uniqueIndex(hidden, Partition::keys)),
        TreePSet.from(unflushed),
        bytes,
        partitions.stream().mapToLong(PartitionState::rows).sum(),
        written);
  }

  public TableStatistics statistics() {
    return new Estimates(this);
  }

  public PartitionState partition(long id) {
    return requireNonNull(partitions.get(id));
  }

  public List<Rowset> rowsets(TabletId tablet) {
    return partition(tablet.partitionId()).tablets().get(tablet.bucket());
  }

  public Stream<SegmentInfo> segments() {
    return partitions.values().stream().flatMap(PartitionState::segments);
  }

  /// The partitions to which a registered write may route rows.
  public Partitions writablePartitions() {
    return hidden.isEmpty() ? table.partitions() : table.partitions().with(hidden.values());
  }

  static long bufferedBytes(List<Rowset> rowsets) {
    long bytes = 0;
    for (Rowset rowset : rowsets) {
      bytes += rowset instanceof Rowset.Buffered buffered ? buffered.rows().heldBytes() : 0;
    }
    return bytes;
  }
}
