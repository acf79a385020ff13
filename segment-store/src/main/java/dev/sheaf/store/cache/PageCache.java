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
/// that were read together are evicted together. A slab is on trial until another scan reads it.
/// Those on trial go first, so one large scan does not push out what is in regular use.
public final class PageCache implements MemoryBudget.Reclaimer, AutoCloseable {
  private static final int ALIGNMENT = 64;

  /// Slabs on trial keep one part in this many, or nothing new could prove itself.
  private static final int TRIAL_SHARE = 4;

  private final MemoryBudget budget;
  private final long slabBytes;
  private final Deque<Slab> onTrial = new ArrayDeque<>();
  private final Deque<Slab> proven = new ArrayDeque<>();
  private @Nullable Slab filling;
  private long filled;
  private long evictions;

  private record Space(Slab slab, long address) {}

  public PageCache(MemoryBudget budget) {
    this.budget = budget;
    this.slabBytes = Long.highestOneBit(Math.clamp(budget.limit() / 512, 128 << 10, 8 << 20));
  }

  /// Has `loader` fill `bytes` at the address that it is given, and caches what it makes of them.
  /// Two threads may load one slot at once; each gets a whole copy.
  public <T> Pinned<T> load(CacheSlot<T> slot, long reader, long bytes, LongFunction<T> loader) {
    Space space = allocatePinned((bytes + ALIGNMENT) & -ALIGNMENT);
    try {
      Pinned<T> entry = new Pinned<>(space.slab, loader.apply(space.address));
      Pinned<T> earlier = slot.entry;
      space.slab.recentlyUsed |=
          earlier != null && reader != slot.loader && leftLately(earlier.slab);
      slot.loader = reader;
      slot.entry = entry;
      return entry;
    } catch (RuntimeException | Error e) {
      space.slab.unpin();
      throw e;
    }
  }

  @Override
  public synchronized boolean reclaim() {
    return evictFromTrial(true) || evictFromProven() || evictFromTrial(false) || evictFromProven();
  }

  /// Evicts everything that is not pinned.
  @Override
  public void close() {
    while (reclaim()) {}
  }

  /// Whether the whole cache would still have held a page that those on trial could not.
  private synchronized boolean leftLately(Slab earlier) {
    return earlier.isEvicted() && evictions - earlier.evictionNumber < proven.size();
  }

  private boolean evictFromTrial(boolean onlyAboveShare) {
    for (int turns = onTrial.size(); turns > 0; turns--) {
      if (onlyAboveShare && TRIAL_SHARE * onTrial.size() < onTrial.size() + proven.size()) {
        return false;
      }
      Slab slab = onTrial.remove();
      Deque<Slab> next = slab.recentlyUsed ? proven : onTrial;
      if (evict(slab)) {
        return true;
      }
      next.add(slab);
    }
    return false;
  }

  private boolean evictFromProven() {
    for (int turns = 2 * proven.size(); turns > 0; turns--) {
      Slab slab = proven.remove();
      if (evict(slab)) {
        return true;
      }
      proven.add(slab);
    }
    return false;
  }

  /// Spares a slab once for having been used.
  private boolean evict(Slab slab) {
    boolean evicted = !slab.recentlyUsed && slab.tryEvict();
    slab.recentlyUsed = false;
    if (evicted) {
      slab.evictionNumber = ++evictions;
      budget.release(slab.block);
    }
    return evicted;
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
    onTrial.add(slab);
    return slab;
  }
}
