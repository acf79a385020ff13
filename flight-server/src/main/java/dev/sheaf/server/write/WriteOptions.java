package dev.sheaf.server.write;

import java.time.Duration;

/// When rows stay in the log, and when they go to segments.
///
/// @param smallWriteBytes the most that a write may carry in its log entry
/// @param bufferBytes the most memory that unflushed rows may take, however much the node has
/// @param flushAge how long rows stay unflushed when there are few
/// @param compacts whether compaction starts by itself
public record WriteOptions(
    long smallWriteBytes, long bufferBytes, Duration flushAge, boolean compacts) {
  public static final WriteOptions DEFAULT =
      new WriteOptions(1 << 20, 256 << 20, Duration.ofMinutes(1), true);
}
