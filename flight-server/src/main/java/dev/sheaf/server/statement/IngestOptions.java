package dev.sheaf.server.statement;

/// How a bulk ingest is to write.
///
/// @param label what makes it commit at most once, or empty
/// @param partialUpdate whether a Unique table keeps the columns that the upload lacks
public record IngestOptions(IngestMode mode, String label, boolean partialUpdate) {
  public IngestOptions(IngestMode mode) {
    this(mode, "", false);
  }
}
