package dev.sheaf.store.cache;

import dev.sheaf.exec.memory.MemoryBudget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// Verified, decompressed, still encoded pages, off-heap.
///
/// The cache has no size of its own: it takes what the budget has free, and gives it back when
/// anyone else asks. Pages are laid one after another in slabs, so nothing fragments, and pages
/// that were read together are evicted together. A slab that is not read again after it was filled
/// goes first, so one large scan does not push out what is in regular use.
public final class PageCache implements MemoryBudget.Reclaimer, AutoCloseable {
  private static final int ALIGNMENT = 64;

  private final MemoryBudget budget;
  private final long slabBytes;
  private final Deque<Slab> clock = new ArrayDeque<>();
  private @Nullable Slab filling;
  private long filled;

  private record Space(Slab slab, long address) {}

  public PageCache(MemoryBudget budget) {
    this.budget = budget;
    this.slabBytes = Long.highestOneBit(Math.clamp(budget.limit() / 512, 128 << 10, 8 << 20));
  }

  /// Has `loader` fill `bytes` at the address that it is given, and caches what it makes of them.
  /// Two threads may load one slot at once; each gets a whole copy.
  public <T> Pinned<T> load(CacheSlot<T> slot, long bytes, LongFunction<T> loader) {
    Space space = allocatePinned((bytes + ALIGNMENT) & -ALIGNMENT);
    try {
      Pinned<T> entry = new Pinned<>(space.slab, loader.apply(space.address));
      slot.entry = entry;
      return entry;
    } catch (RuntimeException | Error e) {
      space.slab.unpin();
      throw e;
    }
  }

  @Override
  public synchronized boolean reclaim() {
    for (int turns = 2 * clock.size(); turns > 0; turns--) {
      Slab slab = clock.remove();
      if (!slab.recentlyUsed && slab.tryEvict()) {
        budget.release(slab.block);
        return true;
      }
      slab.recentlyUsed = false;
      clock.add(slab);
    }
    return false;
  }

  /// Evicts everything that is not pinned.
  @Override
  public void close() {
    while (reclaim()) {}
  }

  private synchronized Space allocatePinned(long bytes) {
    if (bytes > slabBytes / 2) {
      Slab own = addPinnedSlab(bytes);
      return new Space(own, own.block.address());
    }
    if (filling == null || filled + bytes > slabBytes || !filling.tryPin()) {
      filling = addPinnedSlab(slabBytes);
      filled = 0;
    }
    filled += bytes;
    return new Space(filling, filling.block.address() + filled - bytes);
  }

  private Slab addPinnedSlab(long bytes) {
    Slab slab = new Slab(budget.allocate(bytes));
    slab.tryPin();
    clock.add(slab);
    return slab;
  }
}
