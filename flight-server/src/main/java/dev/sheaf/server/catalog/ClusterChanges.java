package dev.sheaf.server.catalog;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;

/// Applies [ClusterChange]s, and keeps the holders in step with the segments.
///
/// @param abortWritesOf ends a node's open writes
record ClusterChanges(CatalogDraft catalog, Consumer<UUID> abortWritesOf) {
  void apply(ClusterChange change, Catalog before) throws Refusal {
    switch (change) {
      case ClusterChange.Join join -> join(join, before);
      case ClusterChange.SetLost(UUID node, boolean isLost) -> {
        Member member = member(node);
        put(member.with(member.isLeaving(), isLost));
        if (isLost) {
          abortWritesOf.accept(node);
        }
      }
      case ClusterChange.SetLeaving(List<UUID> nodes, boolean isLeaving) ->
          setLeaving(nodes, isLeaving);
      case ClusterChange.Remove(UUID node) -> remove(member(node));
      case ClusterChange.Move(Map<Shard, List<UUID>> shards) -> shards.forEach(this::move);
      case ClusterChange.AddCopies(Map<SegmentId, List<UUID>> holders) ->
          holders.forEach(this::add);
      case ClusterChange.DropCopies(UUID node, Map<SegmentId, List<UUID>> keepers) ->
          keepers.forEach((segment, others) -> drop(segment, node, others));
    }
  }

  /// A node deletes the files that it is not recorded as holding, so each must have its record
  /// first.
  void requireHolders(Stream<SegmentInfo> segments) throws Refusal {
    Cluster cluster = catalog.cluster;
    if (cluster.exists() && segments.anyMatch(each -> !cluster.holders().containsKey(each.id()))) {
      throw Refusal.conflict("No node is known to hold one of the write's files");
    }
  }

  void forget(FreedFiles files) {
    PSortedMap<SegmentId, List<UUID>> holders = catalog.cluster.holders();
    if (holders.isEmpty()) {
      return;
    }
    holders = holders.minusAll(files.segments().toList());
    for (long write : files.writeIds()) {
      holders =
          holders.minusAll(
              holders.subMap(new SegmentId(write, 0), new SegmentId(write + 1, 0)).keySet());
    }
    catalog.cluster = catalog.cluster.withHolders(holders);
  }

  private void join(ClusterChange.Join join, Catalog before) throws Refusal {
    Cluster cluster = catalog.cluster;
    if (cluster.departed().contains(join.node())) {
      throw new Refusal(ErrorCode.NOT_FOUND, "This node has been decommissioned");
    }
    if (!cluster.exists()) {
      List<UUID> founder = List.of(join.node());
      Stream.concat(
              before.segments().map(SegmentInfo::id),
              before.freed().values().stream().flatMap(FreedFiles::segments))
          .forEach(segment -> setHolders(segment, founder));
    }
    Member known = cluster.members().get(join.node());
    for (Member other : cluster.members().values()) {
      // A new node at an old one's address is that machine with an empty disk.
      if (known == null && other.address().equals(join.address())) {
        put(other.with(true, true));
        abortWritesOf.accept(other.id());
      }
    }
    put(
        new Member(
            join.node(),
            join.address(),
            join.url(),
            join.zone(),
            catalog.time,
            known != null && known.isLeaving(),
            false));
    abortWritesOf.accept(join.node());
  }

  private void setLeaving(List<UUID> nodes, boolean isLeaving) throws Refusal {
    for (UUID node : nodes) {
      Member member = member(node);
      put(member.with(isLeaving, member.isLost()));
    }
    if (catalog.cluster.members().values().stream().noneMatch(Member::takesReplicas)) {
      throw new Refusal(ErrorCode.INVALID_STATEMENT, "No node would be left to take the data");
    }
  }

  private void remove(Member member) throws Refusal {
    if (catalog.cluster.members().size() == 1) {
      catalog.cluster = Cluster.NONE;
      return;
    }
    if (!member.isLeaving()) {
      throw Refusal.conflict("The node is no longer leaving");
    }
    abortWritesOf.accept(member.id());
    catalog.cluster.holders().keySet().forEach(segment -> drop(segment, member.id(), List.of()));
    Cluster old = catalog.cluster;
    catalog.cluster =
        new Cluster(
            old.members().minus(member.id()),
            old.departed().plus(member.id()),
            old.moved(),
            old.holders());
  }

  private void move(Shard shard, List<UUID> nodes) {
    Cluster old = catalog.cluster;
    catalog.cluster =
        new Cluster(
            old.members(),
            old.departed(),
            nodes.isEmpty() ? old.moved().minus(shard) : old.moved().plus(shard, nodes),
            old.holders());
  }

  /// One that has been forgotten meanwhile stays so.
  private void add(SegmentId segment, List<UUID> nodes) {
    Cluster cluster = catalog.cluster;
    if (cluster.holders().containsKey(segment) || catalog.writes.containsKey(segment.writeId())) {
      setHolders(
          segment,
          Stream.concat(cluster.holdersOf(segment).stream(), nodes.stream())
              .filter(cluster.members()::containsKey)
              .distinct()
              .toList());
    }
  }

  private void drop(SegmentId segment, UUID node, List<UUID> keepers) {
    List<UUID> holders = catalog.cluster.holdersOf(segment);
    if (holders.contains(node) && holders.containsAll(keepers)) {
      setHolders(segment, holders.stream().filter(each -> !each.equals(node)).toList());
    }
  }

  private void setHolders(SegmentId segment, List<UUID> nodes) {
    catalog.cluster = catalog.cluster.withHolders(catalog.cluster.holders().plus(segment, nodes));
  }

  private void put(Member member) {
    catalog.cluster = catalog.cluster.with(member);
  }

  private Member member(UUID node) throws Refusal {
    return Optional.ofNullable(catalog.cluster.members().get(node))
        .orElseThrow(() -> Refusal.conflict("The node has left the cluster"));
  }
}
