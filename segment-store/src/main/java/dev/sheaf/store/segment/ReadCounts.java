package dev.sheaf.store.segment;

import dev.sheaf.store.io.Chunk;

/// The stored bytes of the pages and indexes that one thread has used.
public final class ReadCounts {
  private long bytes;
  private long bytesFromDisk;

  /// From the cache or from disk.
  public long bytes() {
    return bytes;
  }

  public long bytesFromDisk() {
    return bytesFromDisk;
  }

  void add(Chunk chunk, boolean fromDisk) {
    bytes += chunk.storedBytes();
    bytesFromDisk += fromDisk ? chunk.storedBytes() : 0;
  }
}
