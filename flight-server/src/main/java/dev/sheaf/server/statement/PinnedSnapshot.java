package dev.sheaf.server.statement;

import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.query.Snapshot;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartNumbers;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;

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
    return archive.stateOf(catalog(), table);
  }

  @Override
  public TabletSchema schema(Table table) {
    return state(table).schema();
  }

  @Override
  public List<Located> located(Table table, TabletSelection tablets) {
    TableState state = state(table);
    Cluster cluster = catalog().cluster();
    List<Located> parts = new ArrayList<>();
    for (Partition partition : tablets.partitions()) {
      PartitionState rows = state.partition(partition.id());
      forEachBucket(
          tablets.buckets(partition),
          bucket -> {
            for (Rowset rowset : rows.rowsets(bucket)) {
              for (Part part : rowset.parts()) {
                parts.add(
                    new Located(
                        part,
                        bucket,
                        part instanceof Part.Stored stored
                            ? cluster.holdersOf(stored.segment().id())
                            : List.of()));
              }
            }
          });
    }
    return parts;
  }

  @Override
  public List<PartRange> parts(Table table, TabletSelection tablets, boolean numbered) {
    if (!numbered) {
      return Snapshot.super.parts(table, tablets, false);
    }
    TableState state = state(table);
    List<PartRange> parts = new ArrayList<>();
    for (Partition partition : tablets.partitions()) {
      forEachBucket(
          tablets.buckets(partition),
          bucket -> parts.addAll(numbers.of(state, new TabletId(partition.id(), bucket))));
    }
    return parts;
  }

  /// A whole table may have very many parts, so they are not listed.
  @Override
  public long storedRows(Table table, TabletSelection tablets) {
    if (tablets.bucketHashes() != null) {
      return Snapshot.super.storedRows(table, tablets);
    }
    TableState state = state(table);
    long rows = 0;
    for (Partition partition : tablets.partitions()) {
      for (List<Rowset> tablet : state.partition(partition.id()).tablets()) {
        for (Rowset rowset : tablet) {
          for (Part part : rowset.parts()) {
            rows += part.rows();
          }
        }
      }
    }
    return rows;
  }

  private static void forEachBucket(BitSet buckets, IntConsumer action) {
    int bucket = TabletId.STRAYS;
    do {
      action.accept(bucket);
      bucket = buckets.nextSetBit(bucket + 1);
    } while (bucket >= 0);
  }

  @Override
  public void close() {
    pin.close();
  }
}
