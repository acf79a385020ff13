package dev.sheaf.store.cache;

/// A cached value whose memory stays in place until [#close]. Each get is closed exactly once.
public final class Pinned<T> implements AutoCloseable {
  final Slab slab;
  private final T value;

  Pinned(Slab slab, T value) {
    this.slab = slab;
    this.value = value;
  }

  public T value() {
    return value;
  }

  @Override
  public void close() {
    slab.unpin();
  }
}
