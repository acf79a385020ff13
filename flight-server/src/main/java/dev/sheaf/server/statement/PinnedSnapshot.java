package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.query.Snapshot;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartNumbers;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// The rows that one statement reads: those of a pinned catalog, and of its tables' pasts.
final class PinnedSnapshot implements Snapshot, AutoCloseable {
  private final CurrentCatalog.Pin pin;
  private final Archive archive;
  private final PartNumbers numbers = new PartNumbers();

  PinnedSnapshot(CurrentCatalog.Pin pin, Archive archive) {
    this.pin = pin;
    this.archive = archive;
  }

  Catalog catalog() {
    return pin.catalog();
  }

  /// See [CurrentCatalog.Pin#keep].
  Runnable keep(List<SegmentId> segments) {
    return pin.keep(segments);
  }

  /// Those of the one table whose row ids the statement reads.
  PartNumbers numbers() {
    return numbers;
  }

  TableState state(Table table) {
    Instant asOf = table.asOf();
    return asOf == null
        ? requireNonNull(catalog().tables().get(table.id()))
        : archive.stateAt(catalog(), table.id(), asOf);
  }

  @Override
  public TabletSchema schema(Table table) {
    return state(table).schema();
  }

  @Override
  public List<PartRange> parts(Table table, TabletSelection tablets, boolean numbered) {
    TableState state = state(table);
    List<PartRange> parts = new ArrayList<>();
    for (Partition partition : tablets.partitions()) {
      BitSet buckets = tablets.buckets(partition);
      PartitionState rows = state.partition(partition.id());
      int bucket = TabletId.STRAYS;
      do {
        if (numbered) {
          parts.addAll(numbers.of(state, new TabletId(partition.id(), bucket)));
        } else {
          for (Rowset rowset : rows.rowsets(bucket)) {
            rowset.parts().forEach(part -> parts.add(PartRange.of(part, 0)));
          }
        }
        bucket = buckets.nextSetBit(bucket + 1);
      } while (bucket >= 0);
    }
    return parts;
  }

  @Override
  public void close() {
    pin.close();
  }
}
