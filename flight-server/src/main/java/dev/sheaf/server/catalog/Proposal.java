package dev.sheaf.server.catalog;

import java.time.Instant;
import java.util.UUID;

/// An entry as it goes into the log.
///
/// @param id the same for every attempt to append this entry
/// @param time by the proposer's clock, to the microsecond
public record Proposal(UUID id, Instant time, Entry entry) {}
