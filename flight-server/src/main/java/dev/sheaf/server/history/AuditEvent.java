package dev.sheaf.server.history;

/// A statement, a load or a login, once it has ended.
///
/// @param startMillis since 1970
/// @param host the client's address, or empty for the node's own process
/// @param statement without passwords and keys
/// @param state `OK`, or an error's code
public record AuditEvent(
    long startMillis,
    long millis,
    String user,
    String host,
    String database,
    String statement,
    String state) {}
