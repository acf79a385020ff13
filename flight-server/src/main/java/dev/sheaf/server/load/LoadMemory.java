package dev.sheaf.server.load;

/// Divides the loads' part of the memory budget among those that are running.
final class LoadMemory {
  private final long poolBytes;
  private int loads;
  private long heldBytes;

  LoadMemory(long budgetBytes) {
    this.poolBytes = budgetBytes / 3 * 2;
  }

  synchronized Share join() {
    loads++;
    return new Share();
  }

  /// One load's place in the pool.
  final class Share {
    private long bytes;

    /// Reports what the load holds, and returns what it may hold.
    ///
    /// A lone load gets half of the pool, so that a second need not wait for it to shrink. A load
    /// whose client has stalled cannot shrink at all, so the others make do with what is left.
    long update(long held) {
      synchronized (LoadMemory.this) {
        heldBytes += held - bytes;
        bytes = held;
        long fair = poolBytes / Math.max(2, loads);
        return Math.clamp(poolBytes - (heldBytes - bytes), fair / 8, fair);
      }
    }

    void close() {
      synchronized (LoadMemory.this) {
        heldBytes -= bytes;
        loads--;
      }
    }
  }
}
