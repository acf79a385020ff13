package dev.sheaf.server.replica;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.Shard;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Unreachable;
import dev.sheaf.server.peer.Waiting;
import dev.sheaf.server.write.Replication;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/// Has the replicas of a write's tablets fetch its new files from this node.
public final class Replicator implements Replication {
  private static final Call<Fetch, Boolean> FETCH =
      new Call<>("fetch segments", Fetch.class, Boolean.class);

  /// A node that stops answering heartbeats ends the call far sooner.
  private static final Duration PATIENCE = Duration.ofHours(6);

  /// Mostly they wait for the disk's syncs.
  private static final int THREADS = 4;

  private final Peers peers;
  private final Supplier<Catalog> catalog;

  private record Fetch(List<SegmentInfo> segments) {}

  /// One segment on its way.
  ///
  /// @param untried the tablet's replicas, and then the nodes that may stand in for them
  private record Copy(SegmentInfo segment, int replicas, Deque<UUID> untried, List<UUID> holders) {
    int missing() {
      return replicas / 2 + 1 - holders.size();
    }
  }

  public Replicator(
      Peers peers, PeerServer port, Supplier<Catalog> catalog, Copies copies, SegmentStore store) {
    this.peers = peers;
    this.catalog = catalog;
    port.answer(
        FETCH,
        (writer, fetch) -> {
          Crew.withOwnThreads(THREADS)
              .run(
                  fetch.segments.stream()
                      .<Runnable>map(
                          each -> () -> copies.fetch(store, each, List.of(writer), _ -> {}))
                      .toList(),
                  () -> {});
          store.syncFolder();
          return true;
        });
  }

  /// It waits for every replica that is up, so that they are whole at the commit.
  @Override
  public Map<SegmentId, List<UUID>> copy(
      TableState table, Map<SegmentInfo, TabletId> segments, Runnable checkpoint) {
    Cluster cluster = catalog.get().cluster();
    List<Copy> copies = new ArrayList<>();
    segments.forEach(
        (segment, tablet) -> {
          List<UUID> targets = cluster.targetsOf(table, tablet);
          Set<UUID> order = new LinkedHashSet<>(targets);
          order.addAll(
              cluster.choose(Shard.of(table, tablet), List.of(peers.self()), Integer.MAX_VALUE));
          copies.add(new Copy(segment, targets.size(), new ArrayDeque<>(order), new ArrayList<>()));
        });
    Map<UUID, String> failures = new LinkedHashMap<>();
    send(copies, Copy::replicas, failures, checkpoint);
    while (copies.stream().anyMatch(each -> each.missing() > 0 && !each.untried.isEmpty())) {
      send(copies, Copy::missing, failures, checkpoint);
    }
    for (Copy copy : copies) {
      if (copy.missing() > 0) {
        throw new SheafException(
            ErrorCode.UNAVAILABLE,
            "A write to table %s needs %d of %d replicas, and reached %d, so it had no effect. %s"
                .formatted(
                    table.table().qualifiedName(),
                    copy.replicas / 2 + 1,
                    copy.replicas,
                    copy.holders.size(),
                    failures.entrySet().stream()
                        .map(
                            each ->
                                cluster.namesOf(List.of(each.getKey())) + ": " + each.getValue())
                        .collect(Collectors.joining("; "))));
      }
    }
    return copies.stream().collect(Collectors.toMap(each -> each.segment.id(), Copy::holders));
  }

  /// Tries the next `count` nodes of each copy.
  private void send(
      List<Copy> copies,
      ToIntFunction<Copy> count,
      Map<UUID, String> failures,
      Runnable checkpoint) {
    Map<UUID, List<Copy>> byNode = new HashMap<>();
    for (Copy copy : copies) {
      for (int left = count.applyAsInt(copy); left > 0 && !copy.untried.isEmpty(); left--) {
        byNode.computeIfAbsent(copy.untried.remove(), _ -> new ArrayList<>()).add(copy);
      }
    }
    Map<UUID, CompletableFuture<Boolean>> answers =
        Maps.toMap(byNode.keySet(), node -> ask(node, requireNonNull(byNode.get(node))));
    answers.forEach(
        (node, answer) -> {
          Throwable failure =
              Waiting.on(answer.handle((_, thrown) -> Optional.ofNullable(thrown)), checkpoint)
                  .orElse(null);
          if (failure == null) {
            requireNonNull(byNode.get(node)).forEach(copy -> copy.holders.add(node));
          } else {
            failures.put(node, SheafException.from(failure).getMessage());
          }
        });
  }

  private CompletableFuture<Boolean> ask(UUID node, List<Copy> copies) {
    if (node.equals(peers.self())) {
      return CompletableFuture.completedFuture(true);
    }
    return peers.isUp(node)
        ? peers.ask(node, FETCH, new Fetch(Lists.transform(copies, Copy::segment)), PATIENCE)
        : CompletableFuture.failedFuture(Unreachable.failure("It does not answer", null));
  }
}
