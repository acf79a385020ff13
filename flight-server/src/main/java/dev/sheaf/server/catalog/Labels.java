package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSequence;
import org.pcollections.TreePVector;

/// The labels of the writes that have committed lately.
///
/// @param order oldest first
public record Labels(PMap<Key, Use> uses, PSequence<Key> order) {
  static final Duration LIFE = Duration.ofDays(3);
  static final int CAPACITY = 1_000_000;
  static final Labels NONE = new Labels(HashTreePMap.empty(), TreePVector.empty());

  record Key(long databaseId, String label) {}

  record Use(long tableId, Instant time) {}

  public boolean isUsed(long databaseId, String label) {
    return uses.containsKey(new Key(databaseId, label));
  }

  boolean has(long databaseId, String label, long tableId) throws Refusal {
    Use use = uses.get(new Key(databaseId, label));
    if (use != null && use.tableId != tableId) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "Label " + label + " has been used for a write to another table");
    }
    return use != null;
  }

  Labels with(Key key, Use use) throws Refusal {
    if (order.size() >= CAPACITY) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "There have been a million labelled writes within three days; label larger ones");
    }
    return new Labels(uses.plus(key, use), order.plus(key));
  }

  Labels withoutExpired(Instant now) {
    Labels left = this;
    while (!left.order.isEmpty()
        && requireNonNull(uses.get(left.order.getFirst())).time.plus(LIFE).isBefore(now)) {
      left = new Labels(left.uses.minus(left.order.getFirst()), left.order.minus(0));
    }
    return left;
  }
}
