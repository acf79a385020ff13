package dev.sheaf.server.information;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.store.segment.SegmentInfo;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Answers the SHOW statements about nodes and replicas, with the peers' names for columns.
record ClusterReports(Surroundings here) {
  /// A table may ask for any number of replicas.
  private static final int MOST_MISSING = 16;

  enum Status {
    OK,
    /// It lacks some of the tablet's files.
    CLONING,
    /// Its node does not answer.
    DEAD,
    /// It goes once those that replace it are whole.
    REDUNDANT,
    /// There are too few nodes for it.
    MISSING
  }

  /// @param bytes those of the tablet's files that it has
  record Replica(Reports.Tablet tablet, @Nullable UUID node, Status status, long bytes) {}

  private record Share(Member member, long replicas, long bytes) {}

  /// A node that is leaving is a backend until it holds neither a replica nor a vote.
  SystemTable<?> backends() {
    List<Share> shares =
        sharesOf(
            here.tables()
                .flatMap(
                    table ->
                        table
                            .visiblePartitions()
                            .flatMap(partition -> new Reports(here).tabletsOf(table, partition))));
    Set<UUID> holders =
        here.catalog().cluster().holders().values().stream()
            .flatMap(List::stream)
            .collect(Collectors.toSet());
    List<Share> listed =
        shares.stream()
            .filter(
                each ->
                    !each.member.isLeaving()
                        || holders.contains(each.member.id())
                        || stateOf(each.member).isVoter())
            .toList();
    return nodes("backends", "BackendId", listed)
        .text("Zone", each -> each.member.zone())
        .text("SystemDecommissioned", each -> String.valueOf(each.member.isLeaving()))
        .number("TabletNum", Share::replicas)
        .number("DataUsedCapacity", Share::bytes)
        .number("AvailCapacity", each -> stateOf(each.member).freeBytes());
  }

  SystemTable<?> frontends() {
    return nodes("frontends", "Name", sharesOf(Stream.empty()))
        .text(
            "Role",
            each ->
                stateOf(each.member).isLeader()
                    ? "LEADER"
                    : stateOf(each.member).isVoter() ? "FOLLOWER" : "OBSERVER")
        .text("IsMaster", each -> String.valueOf(stateOf(each.member).isLeader()))
        .text("CurrentConnected", each -> each.member.id().equals(here.node()) ? "Yes" : "No");
  }

  SystemTable<?> status(List<Reports.Tablet> tablets) {
    return Reports.listing(
            "replicas",
            tablets.stream()
                .flatMap(tablet -> Stream.concat(replicasOf(tablet), missingOf(tablet)))
                .toList())
        .number("TabletId", each -> each.tablet.id())
        .text("BackendId", each -> each.node == null ? null : each.node.toString())
        .text("PartitionName", each -> each.tablet.partition().partition().name())
        .number("CommittedVersion", each -> each.tablet.partition().version())
        .number("DataSize", Replica::bytes)
        .text("Status", each -> each.status.name());
  }

  SystemTable<?> distribution(List<Reports.Tablet> tablets) {
    List<Share> shares = sharesOf(tablets.stream());
    double replicas = (double) shares.stream().mapToLong(Share::replicas).sum();
    double bytes = (double) shares.stream().mapToLong(Share::bytes).sum();
    return Reports.listing("distribution", shares)
        .text("BackendId", each -> each.member.id().toString())
        .number("ReplicaNum", Share::replicas)
        .number("ReplicaSize", Share::bytes)
        .real("NumPercent", each -> percent(each.replicas, replicas))
        .real("SizePercent", each -> percent(each.bytes, bytes))
        .real("Skew", each -> bytes == 0 ? null : percent(each.bytes * shares.size(), bytes) / 100);
  }

  /// Those that it should have, and those that it still has.
  Stream<Replica> replicasOf(Reports.Tablet tablet) {
    Cluster cluster = here.catalog().cluster();
    List<SegmentInfo> segments = tablet.rowsets().stream().flatMap(Rowset::segments).toList();
    if (!cluster.exists()) {
      return Stream.of(
          new Replica(
              tablet,
              here.node(),
              Status.OK,
              segments.stream().mapToLong(SegmentInfo::bytes).sum()));
    }
    List<UUID> targets = targetsOf(tablet);
    // A lost node's copy stays on record in case it comes back, but counts no more once replaced.
    boolean isReplaced =
        segments.stream().allMatch(each -> cluster.holdersOf(each.id()).containsAll(targets));
    return Stream.concat(
            targets.stream(),
            segments.stream().flatMap(each -> cluster.holdersOf(each.id()).stream()))
        .distinct()
        .filter(node -> !isReplaced || !requireNonNull(cluster.members().get(node)).isLost())
        .map(
            node -> {
              List<SegmentInfo> held =
                  segments.stream()
                      .filter(each -> cluster.holdersOf(each.id()).contains(node))
                      .toList();
              Status whileUp =
                  !targets.contains(node)
                      ? Status.REDUNDANT
                      : held.size() < segments.size() ? Status.CLONING : Status.OK;
              return new Replica(
                  tablet,
                  node,
                  here.nodes().of(node).isUp() ? whileUp : Status.DEAD,
                  held.stream().mapToLong(SegmentInfo::bytes).sum());
            });
  }

  private Stream<Replica> missingOf(Reports.Tablet tablet) {
    int missing =
        tablet.table().definition().options().replicas() - Math.max(1, targetsOf(tablet).size());
    return Collections.nCopies(
        Math.min(missing, MOST_MISSING), new Replica(tablet, null, Status.MISSING, 0))
        .stream();
  }

  private List<UUID> targetsOf(Reports.Tablet tablet) {
    return here.catalog()
        .cluster()
        .targetsOf(tablet.table(), new TabletId(tablet.partition().id(), tablet.bucket()));
  }

  private List<Share> sharesOf(Stream<Reports.Tablet> tablets) {
    Cluster cluster = here.catalog().cluster();
    Map<UUID, LongSummaryStatistics> byNode =
        tablets
            .flatMap(this::replicasOf)
            .collect(
                Collectors.groupingBy(
                    each -> requireNonNull(each.node), Collectors.summarizingLong(Replica::bytes)));
    Stream<Member> members =
        cluster.exists()
            ? cluster.members().values().stream()
            : Stream.of(new Member(here.node(), "", "", "", Instant.EPOCH, false, false));
    return members
        .sorted(Comparator.comparing(Member::url))
        .map(
            member -> {
              LongSummaryStatistics held =
                  byNode.getOrDefault(member.id(), new LongSummaryStatistics());
              return new Share(member, held.getCount(), held.getSum());
            })
        .toList();
  }

  /// A node that runs alone has told the log neither its address nor its start.
  private SystemTable<Share> nodes(String name, String idColumn, List<Share> shares) {
    Function<Share, Optional<HostAndPort>> address =
        each ->
            Optional.of(each.member)
                .filter(member -> !member.url().isEmpty())
                .map(member -> HostAndPort.fromString(member.name()));
    return Reports.listing(name, shares)
        .text(idColumn, each -> each.member.id().toString())
        .text("Host", each -> address.apply(each).map(HostAndPort::getHost).orElse(null))
        .number("Port", each -> address.apply(each).map(HostAndPort::getPort).orElse(null))
        .text("Alive", each -> String.valueOf(stateOf(each.member).isUp()))
        .time(
            "LastStartTime",
            each -> address.apply(each).map(_ -> each.member.startedAt()).orElse(null))
        .time("LastHeartbeat", each -> stateOf(each.member).heardAt());
  }

  private NodeStates.State stateOf(Member member) {
    return here.nodes().of(member.id());
  }

  static double percent(long part, double whole) {
    return whole == 0 ? 0 : Math.rint(10_000.0 * (double) part / whole) / 100;
  }
}
