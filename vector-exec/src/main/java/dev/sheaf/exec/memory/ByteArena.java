package dev.sheaf.exec.memory;

import java.util.ArrayList;
import java.util.List;

/// Hands out pieces of off-heap memory that never move, and takes them all back at once.
public final class ByteArena {
  private static final long FIRST_CHUNK = 4 << 10;
  private static final long LARGEST_CHUNK = 1 << 20;

  private final MemoryScope scope;
  private final List<Buffer> chunks = new ArrayList<>();
  private int chunksInUse;
  private long next;
  private long end;
  private long usedBytes;

  public ByteArena(MemoryScope scope) {
    this.scope = scope;
  }

  public long allocate(long bytes) {
    if (next + bytes > end || next == 0) {
      startChunk(bytes);
    }
    long address = next;
    next += bytes;
    usedBytes += bytes;
    return address;
  }

  /// Gives back the unused end of the latest allocation.
  public void trim(long unusedBytes) {
    next -= unusedBytes;
    usedBytes -= unusedBytes;
  }

  public long usedBytes() {
    return usedBytes;
  }

  /// Invalidates every piece, and keeps the memory for the next ones.
  public void reset() {
    chunksInUse = 0;
    next = 0;
    end = 0;
    usedBytes = 0;
  }

  public void release() {
    chunks.forEach(Buffer::release);
    reset();
  }

  private void startChunk(long bytes) {
    if (chunksInUse == chunks.size()) {
      chunks.add(scope.newBuffer());
    }
    Buffer chunk = chunks.get(chunksInUse);
    next = chunk.reserve(Math.max(bytes, Math.clamp(usedBytes, FIRST_CHUNK, LARGEST_CHUNK)));
    end = next + chunk.capacity();
    chunksInUse++;
  }
}
