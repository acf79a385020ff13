package dev.sheaf.server.replica;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.RateLimiter;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Cluster;
import dev.sheaf.server.catalog.ClusterChange;
import dev.sheaf.server.catalog.Placement;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.write.Committer;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Makes this node's segment folder match the catalog, in a cluster. Catching up, repair, replacing
/// a lost node, balancing and draining are all this one pass. One thread calls it, and only once
/// the node has caught up with the log.
public final class ReplicaKeeper {
  private static final Logger LOGGER = LoggerFactory.getLogger(ReplicaKeeper.class);

  /// A pass records its copies after about this much, and then looks afresh.
  private static final long ROUND_BYTES = 256 << 20;

  private static final int MOST_PER_ENTRY = 1000;

  /// How often it looks though the cluster has not changed: for missing files, and changed tables.
  private static final Duration RECHECK = Duration.ofSeconds(3);

  /// All files are read through, again and again, at this part of the rate of copying.
  private static final int SCRUB_PARTS = 100;

  /// A pass looks at every segment of the cluster, and then rests for so many times as long.
  private static final int BUSY_RESTS = 4;

  private static final int IDLE_RESTS = 50;

  private final UUID self;
  private final Peers peers;
  private final Committer committer;
  private final SegmentStore store;
  private final Copies copies;
  private final RateLimiter rate;
  private final Set<SegmentId> reported = new HashSet<>();
  private final Stopwatch sinceLastPass = Stopwatch.createStarted();
  private @Nullable Cluster seen;
  private SegmentId scrubbedThrough = new SegmentId(0, 0);
  private double scrubCredit;
  private Duration surveyTime = Duration.ZERO;

  public ReplicaKeeper(
      Peers peers, Committer committer, SegmentStore store, Copies copies, long bytesPerSecond) {
    this.self = peers.self();
    this.peers = peers;
    this.committer = committer;
    this.store = store;
    this.copies = copies;
    this.rate = RateLimiter.create((double) bytesPerSecond);
  }

  /// Makes a pass, unless nothing has changed since a recent one.
  ///
  /// @param checkpoint runs often, and gives up by throwing
  @SuppressWarnings("ReferenceEquality") // An equal copy only costs a pass.
  public void passIfDue(Runnable checkpoint) {
    Catalog catalog = committer.catalog();
    Duration rest =
        catalog.cluster() == seen && !copies.hasDoubts()
            ? Comparators.max(RECHECK, surveyTime.multipliedBy(IDLE_RESTS))
            : surveyTime.multipliedBy(BUSY_RESTS);
    if (sinceLastPass.elapsed().compareTo(rest) < 0) {
      return;
    }
    seen = catalog.cluster();
    scrubCredit =
        Math.min(0, scrubCredit)
            + rate.getRate() / SCRUB_PARTS * (double) sinceLastPass.elapsed().toMillis() / 1000;
    sinceLastPass.reset().start();
    // Listed after the catalog was read, so that it has every file which that says is here.
    Set<SegmentId> files = Set.copyOf(store.list());
    List<Placement> all = Placement.ofAll(catalog);
    List<Placement> held = all.stream().filter(each -> each.holders().contains(self)).toList();
    List<Placement> wanted =
        all.stream()
            .filter(each -> each.targets().contains(self) && !each.holders().contains(self))
            .toList();
    surveyTime = sinceLastPass.elapsed();
    delete(
        Sets.difference(
            files, wanted.stream().map(each -> each.segment().id()).collect(Collectors.toSet())),
        catalog);
    giveUp(held.stream().filter(this::isSurplus), Placement::targets);
    giveUp(damaged(held, files).filter(this::hasOtherHolder), _ -> List.of());
    fetch(wanted, checkpoint);
  }

  /// Those of ended writes that the log does not have this node down for.
  private void delete(Set<SegmentId> files, Catalog catalog) {
    for (SegmentId file : files) {
      boolean hasEnded =
          file.writeId() < catalog.nextId() && !catalog.writes().containsKey(file.writeId());
      if (hasEnded && !catalog.cluster().holdersOf(file).contains(self)) {
        store.delete(file);
      }
    }
  }

  private boolean isSurplus(Placement copy) {
    return copy.isWhole()
        && !copy.targets().contains(self)
        && copy.targets().stream().allMatch(peers::isUp);
  }

  private Stream<Placement> damaged(List<Placement> held, Set<SegmentId> files) {
    Set<SegmentId> doubted = Sets.union(copies.takeDoubted(), nextToScrub(held));
    return held.stream()
        .filter(
            each -> doubted.contains(each.segment().id()) || !files.contains(each.segment().id()))
        .filter(each -> !Copies.isSound(store, each.segment()));
  }

  /// The last copy is kept, since most of it may be sound.
  private boolean hasOtherHolder(Placement damaged) {
    boolean hasOther = damaged.holders().size() > 1;
    warn(
        damaged,
        hasOther
            ? "is damaged or missing here, and will be copied again"
            : "is damaged or missing, and no other node has it");
    return hasOther;
  }

  private Set<SegmentId> nextToScrub(List<Placement> held) {
    if (scrubCredit <= 0) {
      return Set.of();
    }
    List<SegmentInfo> ahead =
        held.stream()
            .map(Placement::segment)
            .filter(each -> each.id().compareTo(scrubbedThrough) > 0)
            .sorted(Comparator.comparing(SegmentInfo::id))
            .toList();
    Set<SegmentId> next = new HashSet<>();
    scrubbedThrough = new SegmentId(0, 0);
    for (SegmentInfo segment : ahead) {
      if (scrubCredit > 0) {
        next.add(segment.id());
        scrubbedThrough = segment.id();
        // Opening a file costs as much as reading a good deal of it.
        scrubCredit -= (double) Math.max(segment.bytes(), 64 << 10);
      }
    }
    return next;
  }

  private void giveUp(Stream<Placement> dropped, Function<Placement, List<UUID>> keepers) {
    for (List<Placement> some : Lists.partition(dropped.toList(), MOST_PER_ENTRY)) {
      committer.commit(
          new ClusterChange.DropCopies(
              self, some.stream().collect(Collectors.toMap(each -> each.segment().id(), keepers))));
    }
  }

  /// Those with the fewest copies first.
  private void fetch(List<Placement> wanted, Runnable checkpoint) {
    Map<SegmentId, List<UUID>> fetched = new HashMap<>();
    long bytes = 0;
    for (Placement copy :
        wanted.stream().sorted(Comparator.comparingLong(this::liveHolders)).toList()) {
      if (bytes < ROUND_BYTES && fetched.size() < MOST_PER_ENTRY && fetch(copy, checkpoint)) {
        fetched.put(copy.segment().id(), List.of(self));
        bytes += copy.segment().bytes();
      }
    }
    if (!fetched.isEmpty()) {
      store.syncFolder();
      committer.commit(new ClusterChange.AddCopies(fetched));
    }
  }

  private boolean fetch(Placement copy, Runnable checkpoint) {
    List<UUID> sources = new ArrayList<>(copy.holders().stream().filter(peers::isUp).toList());
    Collections.shuffle(sources);
    try {
      copies.fetch(
          store,
          copy.segment(),
          sources,
          piece -> {
            checkpoint.run();
            var _ = rate.acquire(piece);
          });
      reported.remove(copy.segment().id());
      return true;
    } catch (SheafException e) {
      checkpoint.run();
      warn(copy, "cannot be copied yet: " + e.getMessage());
      return false;
    }
  }

  private long liveHolders(Placement copy) {
    return copy.holders().stream().filter(peers::isUp).count();
  }

  private void warn(Placement copy, String problem) {
    if (reported.size() < MOST_PER_ENTRY && reported.add(copy.segment().id())) {
      LOGGER.warn("Segment {} {}", copy.segment().id().fileName(), problem);
    }
  }
}
