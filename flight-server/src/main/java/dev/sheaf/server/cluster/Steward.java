package dev.sheaf.server.cluster;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.ClusterChange;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.catalog.Placement;
import dev.sheaf.server.catalog.Shard;
import dev.sheaf.server.log.SharedLog;
import dev.sheaf.server.replica.Balancer;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.CurrentCatalog;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// What the leader does for the whole cluster. One thread calls it.
final class Steward {
  private static final Duration BETWEEN_SURVEYS = Duration.ofSeconds(2);

  /// A survey looks at every segment of the cluster.
  private static final int RESTS_PER_SURVEY = 50;

  private final SharedLog log;
  private final Committer committer;
  private final CurrentCatalog catalog;
  private final Heartbeats heartbeats;
  private final Duration replaceAfter;
  private final Stopwatch sinceSurvey = Stopwatch.createStarted();
  private Duration rest = BETWEEN_SURVEYS;
  private CompletableFuture<?> changingRoles = CompletableFuture.completedFuture(null);

  Steward(
      SharedLog log,
      Committer committer,
      CurrentCatalog catalog,
      Heartbeats heartbeats,
      Duration replaceAfter) {
    this.log = log;
    this.committer = committer;
    this.catalog = catalog;
    this.heartbeats = heartbeats;
    this.replaceAfter = replaceAfter;
  }

  void tend() {
    if (!log.isLeader() || !catalog.get().cluster().members().containsKey(committer.node())) {
      return;
    }
    if (changingRoles.isDone()) {
      changeRoles();
    }
    members().forEach(this::noteIfLostOrFound);
    forgetUnreadFiles();
    if (sinceSurvey.elapsed().compareTo(rest) > 0) {
      sinceSurvey.reset().start();
      survey(catalog.get());
    }
  }

  private Collection<Member> members() {
    return catalog.get().cluster().members().values();
  }

  private void changeRoles() {
    SharedLog.Roles present = log.roles();
    SharedLog.Roles next =
        Electorate.choose(
            members(),
            present,
            committer.node(),
            heartbeats::answers,
            node -> heartbeats.of(node).filter(Heartbeats.Pulse::isSettled).isPresent());
    if (!next.equals(present)) {
      changingRoles = log.assign(next);
    } else if (members().stream()
        .anyMatch(each -> each.isLeaving() && each.id().equals(committer.node()))) {
      members().stream()
          .filter(
              each ->
                  !each.isLeaving()
                      && present.voters().contains(each.id())
                      && heartbeats.answers(each.id()))
          .findFirst()
          .ifPresent(successor -> changingRoles = log.handOverTo(successor.id()));
    }
  }

  private void noteIfLostOrFound(Member member) {
    boolean changes =
        member.isLost()
            ? heartbeats.answers(member.id())
            : heartbeats.silenceOf(member.id()).compareTo(replaceAfter) > 0;
    if (changes) {
      committer.commit(new ClusterChange.SetLost(member.id(), !member.isLost()));
    }
  }

  /// A node that has not been heard from may be reading anything, until it is lost.
  private void forgetUnreadFiles() {
    long through = catalog.oldestIndexKept();
    for (Member member : members()) {
      if (!member.isLost() && !member.id().equals(committer.node())) {
        through =
            Math.min(
                through, heartbeats.of(member.id()).map(Heartbeats.Pulse::oldestIndex).orElse(-1L));
      }
    }
    if (!catalog.get().freed().headMap(through, true).isEmpty()) {
      committer.commit(new Entry.ForgetFiles(through));
    }
  }

  private void survey(Catalog now) {
    if (now.cluster().members().size() == 1) {
      return;
    }
    List<Placement> placements = Placement.ofAll(now);
    rest = Comparators.max(BETWEEN_SURVEYS, sinceSurvey.elapsed().multipliedBy(RESTS_PER_SURVEY));
    for (Member member : now.cluster().members().values()) {
      // One that is still running may have clients.
      boolean isGone =
          member.isLeaving()
              && heartbeats.silenceOf(member.id()).isPositive()
              && !log.roles().voters().contains(member.id());
      if (isGone
          && placements.stream()
              .allMatch(each -> each.isWhole() || !each.holders().contains(member.id()))) {
        committer.commit(new ClusterChange.Remove(member.id()));
      }
    }
    // Moves wait for repairs, and for the moves before them.
    if (placements.stream().allMatch(Placement::isWhole)
        && members().stream()
            .filter(Member::takesReplicas)
            .allMatch(each -> heartbeats.answers(each.id()))) {
      Map<Shard, List<UUID>> moves = Balancer.moves(now.cluster(), placements);
      if (!moves.isEmpty()) {
        committer.commit(new ClusterChange.Move(moves));
      }
    }
  }
}
