package dev.sheaf.store.cache;

import org.jspecify.annotations.Nullable;

/// A page's place in the [PageCache]. The page's owner holds it, so finding a page takes no lookup.
public final class CacheSlot<T> {
  volatile @Nullable Pinned<T> entry;

  /// The value, if it is in the cache now.
  public @Nullable Pinned<T> tryPin() {
    Pinned<T> cached = entry;
    if (cached == null || !cached.slab.tryPin()) {
      return null;
    }
    cached.slab.recentlyUsed = true;
    return cached;
  }
}
