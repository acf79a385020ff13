package dev.sheaf.store.cache;

import org.jspecify.annotations.Nullable;

/// A page's place in the [PageCache]. The page's owner holds it, so finding a page takes no lookup.
public final class CacheSlot<T> {
  volatile @Nullable Pinned<T> entry;

  /// Who loaded it. A hint for eviction, so races on it do no harm.
  long loader;

  public boolean isFilled() {
    Pinned<T> cached = entry;
    return cached != null && !cached.slab.isEvicted();
  }

  /// The value, if it is in the cache now.
  ///
  /// @param reader a number that stands for one scan
  public @Nullable Pinned<T> tryPin(long reader) {
    Pinned<T> cached = entry;
    if (cached == null || !cached.slab.tryPin()) {
      return null;
    }
    if (reader != loader) {
      cached.slab.recentlyUsed = true;
    }
    return cached;
  }
}
