package dev.sheaf.exec.spill;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Extent;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Batches on disk, numbered in the order in which they were appended. Any threads may append, and
/// any may read, as often as they like. It holds no memory but its index, and no file descriptor.
public final class BatchFile {
  private final Spill spill;
  private final Workspace workspace;
  private final List<Entry> entries = new ArrayList<>();
  private long rows;
  private long bytes;

  private record Entry(Extent extent, int rows, int columns) {}

  BatchFile(Spill spill, Workspace workspace) {
    this.spill = spill;
    this.workspace = workspace;
  }

  /// Writes rows in any encoding, at once: as one batch, or as several if there are more than
  /// [Batch#MAX_ROWS], or not at all if there are none.
  public void append(Batch batch) {
    try (MemoryScope memory = workspace.memory().newChild()) {
      BatchEncoder encoder = new BatchEncoder(new Workspace(memory, workspace.kernels()));
      for (int from = 0; from < batch.rows(); from += Batch.MAX_ROWS) {
        int count = Math.min(Batch.MAX_ROWS, batch.rows() - from);
        long size = encoder.encode(new SlicedBatch(batch, from, count));
        add(new Entry(spill.write(encoder.address(), size), count, batch.columnCount()));
      }
    }
  }

  public synchronized int batches() {
    return entries.size();
  }

  public synchronized long rows() {
    return rows;
  }

  /// The size on disk, which is also what the batches take in memory as flat vectors.
  public synchronized long bytes() {
    return bytes;
  }

  public long bytesOf(int index) {
    return entry(index).extent.bytes();
  }

  /// One batch, in flat vectors that lie in `into` and are valid until that changes.
  public Batch read(int index, Buffer into) {
    Entry entry = entry(index);
    long address = into.reserve(entry.extent.bytes());
    spill.read(entry.extent, address);
    return BatchEncoder.decode(address, entry.rows, entry.columns);
  }

  /// Empties the file, so that its space on the disk can be used again.
  public synchronized void release() {
    entries.forEach(entry -> spill.free(entry.extent));
    entries.clear();
    rows = 0;
    bytes = 0;
  }

  private synchronized void add(Entry entry) {
    entries.add(entry);
    rows += entry.rows;
    bytes += entry.extent.bytes();
  }

  private synchronized Entry entry(int index) {
    return entries.get(index);
  }
}
