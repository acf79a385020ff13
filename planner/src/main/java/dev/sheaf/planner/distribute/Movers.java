package dev.sheaf.planner.distribute;

import com.google.common.collect.Sets;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Route;
import dev.sheaf.planner.routing.Readers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// Moves rows between the nodes of one plan, and keeps what that makes of the plan.
final class Movers {
  private final Fragmenter fragmenter = new Fragmenter();
  private final List<UUID> nodes;
  private final Set<Plan.Scan> readByBucket = Sets.newIdentityHashSet();
  private final Set<Integer> droppedFilters = new HashSet<>();

  /// @param nodes the coordinator first
  Movers(List<UUID> nodes) {
    this.nodes = nodes;
  }

  int nodeCount() {
    return nodes.size();
  }

  Placed gather(Placed input) {
    return input.isSpread() ? Placed.single(fragmenter.send(input.plan(), Route.GATHER)) : input;
  }

  Placed merge(Placed input, List<SortKey> keys) {
    return Placed.single(fragmenter.send(input.plan(), new Route.Merge(keys)));
  }

  Plan broadcast(Plan input) {
    return fragmenter.send(input, Route.BROADCAST);
  }

  Placed shuffle(Placed input, List<Integer> columns) {
    return shuffle(input, columns, nodes);
  }

  Placed shuffle(Placed input, List<Integer> columns, List<UUID> owners) {
    return new Placed(
        fragmenter.send(input.plan(), new Route.Shuffle(columns, owners)),
        Partitioning.hashed(columns, owners, List.of()));
  }

  /// Lets the coordinator's rows join those of an operator that runs on every node.
  Placed spread(Placed input) {
    return input.isSpread() ? input : shuffle(input, List.of(), nodes.subList(0, 1));
  }

  /// Whether the rows that agree on these columns are together, which is then relied on.
  boolean findsTogether(Placed input, List<Integer> columns) {
    boolean areTogether = input.rows().keepsTogether(columns);
    if (areTogether) {
      relyOn(input.rows());
    }
    return areTogether || !input.isSpread();
  }

  void relyOn(Partitioning rows) {
    readByBucket.addAll(rows.basis());
  }

  void drop(Plan.JoinFilter filter) {
    droppedFilters.add(filter.id());
  }

  List<Fragment> finish(Plan root, boolean gatherResult) {
    return fragmenter.finish(root, gatherResult).stream()
        .map(
            each ->
                new Fragment(each.id(), Plans.rewrite(each.root(), this::settle), each.parallel()))
        .toList();
  }

  /// A scan whose buckets nothing relies on can be dealt out more evenly.
  private Plan settle(Plan plan) {
    List<Plan.JoinFilter> kept =
        Plans.joinFiltersAt(plan).stream()
            .filter(each -> !droppedFilters.contains(each.id()))
            .toList();
    if (!(plan instanceof Plan.Scan scan)) {
      return plan instanceof Plan.ExternalScan external ? external.withJoinFilters(kept) : plan;
    }
    boolean isFree = scan.tablets().readers().isSpread() && !readByBucket.contains(scan);
    return (isFree ? scan.readBy(Readers.HOLDERS) : scan).withJoinFilters(kept);
  }
}
