package dev.sheaf.server.cluster;

import dev.sheaf.server.catalog.Member;
import dev.sheaf.server.log.SharedLog;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Chooses the voters: an odd number, up to five, changed as little as may be.
final class Electorate {
  private static final int MOST_VOTERS = 5;

  private Electorate() {}

  /// A lost node keeps its vote until another can take it, since fewer voters would mean fewer
  /// copies of each entry.
  static int sizeFor(Collection<Member> members, Set<UUID> voters) {
    return oddUpTo(
        members.stream()
            .filter(each -> !each.isLeaving() && (!each.isLost() || voters.contains(each.id())))
            .count());
  }

  /// The next step. A new node listens first, and the leader keeps its vote even if it is leaving.
  ///
  /// @param answers whether a node is up
  /// @param isSettled whether it could vote
  static SharedLog.Roles choose(
      Collection<Member> members,
      SharedLog.Roles present,
      UUID leader,
      Predicate<UUID> answers,
      Predicate<UUID> isSettled) {
    List<UUID> able =
        members.stream()
            .filter(each -> !each.isLeaving())
            .filter(
                each ->
                    present.voters().contains(each.id())
                        || (present.listeners().contains(each.id())
                            && !each.isLost()
                            && answers.test(each.id())
                            && isSettled.test(each.id())))
            .sorted(
                Comparator.comparing((Member each) -> !each.id().equals(leader))
                    .thenComparing(Member::isLost)
                    .thenComparing(each -> !present.voters().contains(each.id())))
            .map(Member::id)
            .toList();
    int size = sizeFor(members, present.voters());
    Set<UUID> voters = new HashSet<>(able.size() < size ? present.voters() : able.subList(0, size));
    voters.add(leader);
    Set<UUID> listeners =
        members.stream()
            .map(Member::id)
            .filter(node -> !voters.contains(node))
            .filter(
                node ->
                    answers.test(node)
                        || present.listeners().contains(node)
                        || present.voters().contains(node))
            .collect(Collectors.toSet());
    return new SharedLog.Roles(voters, listeners);
  }

  private static int oddUpTo(long count) {
    return (Math.clamp(count, 1, MOST_VOTERS) - 1) | 1;
  }
}
