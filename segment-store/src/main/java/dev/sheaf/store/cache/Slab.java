package dev.sheaf.store.cache;

import dev.sheaf.exec.memory.Block;
import java.util.concurrent.atomic.AtomicInteger;

/// A block that cached pages are carved from. It is pinned and evicted as a whole.
final class Slab {
  private static final int EVICTED = -1;

  final Block block;
  private final AtomicInteger pins = new AtomicInteger();

  /// A hint for eviction, so races on it do no harm.
  boolean recentlyUsed;

  /// Its place among the cache's evictions, under the cache's lock.
  long evictionNumber;

  Slab(Block block) {
    this.block = block;
  }

  boolean tryPin() {
    return pins.getAndUpdate(count -> count == EVICTED ? EVICTED : count + 1) != EVICTED;
  }

  void unpin() {
    pins.decrementAndGet();
  }

  boolean isEvicted() {
    return pins.get() == EVICTED;
  }

  boolean tryEvict() {
    return pins.compareAndSet(0, EVICTED);
  }
}
