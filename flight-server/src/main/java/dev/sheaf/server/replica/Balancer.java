package dev.sheaf.server.replica;

import static java.util.Objects.requireNonNull;

import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.catalog.Placement;
import dev.sheaf.server.catalog.Shard;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/// Evens out the bytes that placing by hash leaves on each node.
public final class Balancer {
  /// Nodes may differ by this share of the mean.
  private static final double TOLERANCE = 0.1;

  /// A smaller difference is not worth a move.
  private static final long LEAST_GAP_BYTES = 64 << 10;

  private static final int MOST_MOVES = 64;

  private final Cluster cluster;
  private final Map<UUID, Long> loads = new HashMap<>();
  private final Map<Shard, Long> sizes = new TreeMap<>();
  private final Map<Shard, List<UUID>> places = new HashMap<>();

  private Balancer(Cluster cluster, List<Placement> placements) {
    this.cluster = cluster;
    cluster.members().values().stream()
        .filter(Member::takesReplicas)
        .forEach(each -> loads.put(each.id(), 0L));
    for (Placement each : placements) {
      each.targets().forEach(node -> loads.merge(node, each.segment().bytes(), Long::sum));
      Shard shard = each.shard();
      if (shard != null) {
        sizes.merge(shard, each.segment().bytes(), Long::sum);
        // The tables of a group may have different numbers of replicas; these are on all of theirs.
        places.merge(
            shard, each.targets(), (one, other) -> one.size() <= other.size() ? one : other);
      }
    }
  }

  /// The next moves, as a [ClusterChange.Move] takes them.
  public static Map<Shard, List<UUID>> moves(Cluster cluster, List<Placement> placements) {
    return new Balancer(cluster, placements).plan();
  }

  private Map<Shard, List<UUID>> plan() {
    Map<Shard, List<UUID>> moves = new HashMap<>();
    cluster.moved().keySet().stream()
        .filter(shard -> !sizes.containsKey(shard))
        .limit(MOST_MOVES)
        .forEach(shard -> moves.put(shard, List.of()));
    double mean = loads.values().stream().mapToLong(Long::longValue).average().orElse(0);
    for (int round = 0;
        round < MOST_MOVES && moveOne(Math.max(LEAST_GAP_BYTES, TOLERANCE * mean), moves);
        round++) {}
    return moves;
  }

  /// From the fullest node to the emptiest that can take something from it.
  private boolean moveOne(double tolerated, Map<Shard, List<UUID>> moves) {
    List<UUID> nodes =
        loads.keySet().stream().sorted(Comparator.comparingLong(this::loadOf)).toList();
    for (UUID to : nodes) {
      UUID from = nodes.getLast();
      long gap = loadOf(from) - loadOf(to);
      Shard shard =
          gap <= tolerated
              ? null
              : sizes.keySet().stream()
                  .filter(
                      each ->
                          sizeOf(each) < gap * 3 / 4
                              && placeOf(each).contains(from)
                              && !placeOf(each).contains(to))
                  .sorted(Comparator.comparingLong(each -> Math.abs(gap / 2 - sizeOf(each))))
                  .filter(each -> keepsZones(each, swapped(each, from, to)))
                  .findFirst()
                  .orElse(null);
      if (shard != null) {
        places.put(shard, swapped(shard, from, to));
        moves.put(shard, placeOf(shard));
        loads.merge(from, -sizeOf(shard), Long::sum);
        loads.merge(to, sizeOf(shard), Long::sum);
        return true;
      }
    }
    return false;
  }

  private boolean keepsZones(Shard shard, List<UUID> nodes) {
    return cluster.choose(shard, nodes, nodes.size()).containsAll(nodes);
  }

  private List<UUID> swapped(Shard shard, UUID from, UUID to) {
    return placeOf(shard).stream().map(node -> node.equals(from) ? to : node).toList();
  }

  private List<UUID> placeOf(Shard shard) {
    return requireNonNull(places.get(shard));
  }

  private long sizeOf(Shard shard) {
    return requireNonNull(sizes.get(shard));
  }

  private long loadOf(UUID node) {
    return requireNonNull(loads.get(node));
  }
}
