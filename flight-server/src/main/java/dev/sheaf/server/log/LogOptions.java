package dev.sheaf.server.log;

/// How a log uses the disk.
///
/// @param snapshotBytes how much the log grows between snapshots, at least
/// @param reserveBytes the disk space kept back for entries that free space
public record LogOptions(long snapshotBytes, int reserveBytes) {
  public static final LogOptions DEFAULT = new LogOptions(16 << 20, 8 << 20);
}
