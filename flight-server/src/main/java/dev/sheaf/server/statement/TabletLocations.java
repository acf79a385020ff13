package dev.sheaf.server.statement;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import dev.sheaf.planner.catalog.Locations;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.store.rowset.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;

/// Where one version of the catalog has the tablets, among the nodes that can take work just now.
final class TabletLocations implements Locations {
  private final Catalog catalog;
  private final UUID self;
  private final Predicate<UUID> isUp;
  private final Function<Table, TableState> states;

  TabletLocations(
      Catalog catalog, UUID self, Predicate<UUID> isUp, Function<Table, TableState> states) {
    this.catalog = catalog;
    this.self = self;
    this.isUp = isUp;
    this.states = states;
  }

  @Override
  public UUID self() {
    return self;
  }

  @Override
  public List<UUID> nodes() {
    return catalog.cluster().members().keySet().stream().filter(this::takesWork).sorted().toList();
  }

  @Override
  public List<Holding> of(Table table, Partition partition) {
    TableState state = states.apply(table);
    List<Integer> buckets = ContiguousSet.closedOpen(0, partition.buckets()).asList();
    return Lists.transform(buckets, bucket -> holding(state, new TabletId(partition.id(), bucket)));
  }

  @Override
  public boolean hasStrays(Table table, Partition partition) {
    return !states.apply(table).partition(partition.id()).rowsets(TabletId.STRAYS).isEmpty();
  }

  private Holding holding(TableState table, TabletId tablet) {
    Cluster cluster = catalog.cluster();
    List<UUID> nodes = null;
    long rows = 0;
    long bufferedBytes = 0;
    for (Rowset rowset : table.rowsets(tablet)) {
      rows += rowset.liveRows();
      for (Part part : rowset.parts()) {
        if (part instanceof Part.Stored stored) {
          List<UUID> holders = cluster.holdersOf(stored.segment().id());
          nodes = nodes == null ? new ArrayList<>(holders) : nodes;
          nodes.retainAll(holders);
        } else {
          bufferedBytes += part.bytes();
        }
      }
    }
    // One with no segment goes where its first will, so that colocated tables agree.
    if (nodes == null && table.definition().distribution().hashes()) {
      boolean isBound = rows > 0 || !table.definition().options().colocateWith().isEmpty();
      nodes = isBound ? cluster.targetsOf(table, tablet) : null;
    }
    return new Holding(
        rows,
        bufferedBytes,
        nodes == null ? null : nodes.stream().filter(this::takesWork).toList());
  }

  private boolean takesWork(UUID node) {
    Member member = catalog.cluster().members().get(node);
    return node.equals(self) || (member != null && member.takesReplicas() && isUp.test(node));
  }
}
