package dev.sheaf.server.catalog;

import dev.sheaf.store.segment.SegmentInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A file that some table needs, with the nodes that have it and those that should.
///
/// @param shard null for one that only a table's history needs, which stays where it is if it can
public record Placement(
    SegmentInfo segment, @Nullable Shard shard, List<UUID> holders, List<UUID> targets) {
  public static List<Placement> ofAll(Catalog catalog) {
    Cluster cluster = catalog.cluster();
    List<Placement> all = new ArrayList<>();
    for (TableState table : catalog.tables().values()) {
      for (PartitionState partition : table.partitions().values()) {
        for (TabletId tablet : partition.tabletIds()) {
          List<SegmentInfo> segments =
              table.rowsets(tablet).stream().flatMap(Rowset::segments).toList();
          List<UUID> targets = segments.isEmpty() ? List.of() : cluster.targetsOf(table, tablet);
          segments.forEach(
              each ->
                  all.add(
                      new Placement(
                          each, Shard.of(table, tablet), cluster.holdersOf(each.id()), targets)));
        }
      }
      Stream.ofNullable(catalog.histories().get(table.id()))
          .flatMap(TableHistory::segments)
          .forEach(
              each -> {
                List<UUID> holders = cluster.holdersOf(each.id());
                all.add(
                    new Placement(
                        each,
                        null,
                        holders,
                        cluster.choose(
                            Shard.ofWhole(table),
                            holders,
                            table.definition().options().replicas())));
              });
    }
    return all;
  }

  /// Whether every node that should have it does.
  public boolean isWhole() {
    return !targets.isEmpty() && holders.containsAll(targets);
  }
}
