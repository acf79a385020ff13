package dev.sheaf.server.information;

import java.util.UUID;

/// A statement that has begun, and has not ended.
///
/// @param id what KILL takes
/// @param text without passwords and keys
public record Activity(
    long id,
    UUID node,
    long userId,
    String user,
    String host,
    String database,
    String group,
    boolean isQueued,
    long millis,
    String text) {}
