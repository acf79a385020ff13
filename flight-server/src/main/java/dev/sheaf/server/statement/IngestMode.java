package dev.sheaf.server.statement;

/// What a bulk ingest does about its table. Each mode takes effect whole or not at all.
public enum IngestMode {
  /// Creates the table, which must not exist.
  CREATE,
  /// Adds to the table, which must exist.
  APPEND,
  /// Creates the table, in the place of any that has its name.
  REPLACE,
  CREATE_OR_APPEND
}
