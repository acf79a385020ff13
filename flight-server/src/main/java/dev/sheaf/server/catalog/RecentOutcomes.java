package dev.sheaf.server.catalog;

import java.util.Optional;
import java.util.UUID;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSequence;
import org.pcollections.TreePVector;

/// The outcomes of the latest proposals, so that one that is sent again applies only once.
///
/// @param order oldest first
public record RecentOutcomes(PMap<UUID, Outcome> byId, PSequence<UUID> order) {
  static final int CAPACITY = 8192;
  static final RecentOutcomes NONE = new RecentOutcomes(HashTreePMap.empty(), TreePVector.empty());

  public Optional<Outcome> of(UUID proposal) {
    return Optional.ofNullable(byId.get(proposal));
  }

  RecentOutcomes with(UUID proposal, Outcome outcome) {
    return order.size() < CAPACITY
        ? new RecentOutcomes(byId.plus(proposal, outcome), order.plus(proposal))
        : new RecentOutcomes(byId.minus(order.getFirst()), order.minus(0)).with(proposal, outcome);
  }
}
