package dev.sheaf.server.catalog;

import com.google.common.collect.Collections2;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.store.segment.SegmentId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.PSortedSet;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/// Which nodes there are, and which of them have each segment. A node that has only ever run alone
/// has no members, and records no holders.
///
/// @param departed the nodes that have been decommissioned, and may not come back
/// @param moved the nodes that balancing has chosen for some shards, in place of those by hash
public record Cluster(
    PSortedMap<UUID, Member> members,
    PSortedSet<UUID> departed,
    PMap<Shard, List<UUID>> moved,
    PSortedMap<SegmentId, List<UUID>> holders) {
  static final Cluster NONE =
      new Cluster(TreePMap.empty(), TreePSet.empty(), HashTreePMap.empty(), TreePMap.empty());

  public boolean exists() {
    return !members.isEmpty();
  }

  public List<UUID> holdersOf(SegmentId segment) {
    return holders.getOrDefault(segment, List.of());
  }

  /// The node with this id, or the latest to have started at this `HOST:PORT`.
  public UUID named(String name) {
    return members.values().stream()
        .filter(
            each ->
                each.name().equalsIgnoreCase(name) || each.id().toString().equalsIgnoreCase(name))
        .max(Comparator.comparing(Member::startedAt))
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.NOT_FOUND,
                    exists()
                        ? "There is no node %s; SHOW BACKENDS lists them".formatted(name)
                        : "This node runs alone, and is in no cluster"))
        .id();
  }

  /// For a message.
  public String namesOf(List<UUID> nodes) {
    return nodes.stream()
        .map(
            node ->
                Optional.ofNullable(members.get(node)).map(Member::name).orElse(node.toString()))
        .collect(Collectors.joining(", "));
  }

  /// The nodes that should have a tablet.
  public List<UUID> targetsOf(TableState table, TabletId tablet) {
    Shard shard = Shard.of(table, tablet);
    return choose(
        shard, moved.getOrDefault(shard, List.of()), table.definition().options().replicas());
  }

  /// Up to `count` distinct nodes, spread over the zones. After the `preferred` come those whose
  /// hash with the shard is highest, so a node that comes or goes moves only its own share.
  public List<UUID> choose(Shard shard, List<UUID> preferred, int count) {
    long seed = Hashes.combine(Hashes.ofLong(shard.owner()), Hashes.ofLong(shard.bucket()));
    List<Member> left =
        new ArrayList<>(Collections2.filter(members.values(), Member::takesReplicas));
    left.sort(
        Comparator.comparingLong(
                (Member each) -> Integer.toUnsignedLong(preferred.indexOf(each.id())))
            .thenComparingLong(each -> Hashes.ofLong(seed ^ each.id().getLeastSignificantBits())));
    Multiset<String> zones = HashMultiset.create();
    List<UUID> chosen = new ArrayList<>();
    while (chosen.size() < count && !left.isEmpty()) {
      Member next =
          Collections.min(left, Comparator.comparingInt(each -> zones.count(each.zone())));
      left.remove(next);
      zones.add(next.zone());
      chosen.add(next.id());
    }
    return chosen;
  }

  Cluster with(Member member) {
    return new Cluster(members.plus(member.id(), member), departed, moved, holders);
  }

  Cluster withHolders(PSortedMap<SegmentId, List<UUID>> others) {
    return new Cluster(members, departed, moved, others);
  }

  /// How many each of the table's tablets has, once there are as many as the nodes allow.
  public long replicasPerTablet(TableState table) {
    long nodes = members.values().stream().filter(Member::takesReplicas).count();
    return Math.clamp(nodes, 1, table.definition().options().replicas());
  }
}
