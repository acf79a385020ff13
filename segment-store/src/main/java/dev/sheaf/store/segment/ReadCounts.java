package dev.sheaf.store.segment;

import dev.sheaf.store.io.Chunk;
import java.util.concurrent.atomic.AtomicLong;

/// The stored bytes of the pages and indexes that one thread has used.
public final class ReadCounts {
  private static final AtomicLong SCANS = new AtomicLong();

  /// Tells the cache one scan from another.
  final long scan;

  private long bytes;
  private long bytesFromDisk;

  public ReadCounts() {
    this(SCANS.incrementAndGet());
  }

  private ReadCounts(long scan) {
    this.scan = scan;
  }

  /// New counts for another thread of the same scan.
  public ReadCounts sibling() {
    return new ReadCounts(scan);
  }

  /// From the cache or from disk.
  public long bytes() {
    return bytes;
  }

  public long bytesFromDisk() {
    return bytesFromDisk;
  }

  void addUsed(Chunk chunk) {
    bytes += chunk.storedBytes();
  }

  void addFromDisk(Chunk chunk) {
    bytesFromDisk += chunk.storedBytes();
  }
}
