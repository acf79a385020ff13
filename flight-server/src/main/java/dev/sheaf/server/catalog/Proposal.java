package dev.sheaf.server.catalog;

import java.time.Instant;
import java.util.UUID;

/// An entry as it goes into the log.
///
/// @param id the same for every attempt to append this entry
/// @param time by the proposer's clock, to the microsecond
/// @param after an index that precedes every attempt, or [#SENT_ONCE]
public record Proposal(UUID id, Instant time, long after, Entry entry) {
  public static final long SENT_ONCE = -2;
}
