package dev.sheaf.server.catalog;

import java.util.UUID;

/// An entry as it goes into the log.
///
/// @param id the same for every attempt to append this entry
public record Proposal(UUID id, Entry entry) {}
