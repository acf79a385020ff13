package dev.sheaf.store.segment;

import dev.sheaf.store.cache.CacheSlot;
import dev.sheaf.store.cache.PageCache;
import dev.sheaf.store.cache.Pinned;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkReader;
import dev.sheaf.store.io.Input;

/// A chunk that is read through the page cache.
final class CachedChunk<T> {
  private final CacheSlot<T> slot = new CacheSlot<>();
  private final Chunk chunk;
  private final long extraBytes;
  private final Parser<T> parser;

  interface Parser<T> {
    /// `extra` is the address of more memory, which lives as long as the input does.
    T parse(Input in, long extra);
  }

  CachedChunk(Chunk chunk, long extraBytes, Parser<T> parser) {
    this.chunk = chunk;
    this.extraBytes = extraBytes;
    this.parser = parser;
  }

  Pinned<T> pin(ChunkReader file, PageCache cache, ReadCounts counts) {
    Pinned<T> cached = slot.tryPin();
    counts.add(chunk, cached == null);
    if (cached != null) {
      return cached;
    }
    return cache.load(
        slot,
        extraBytes + chunk.rawBytes(),
        address -> {
          file.read(chunk, address + extraBytes);
          return parser.parse(new Input(address + extraBytes, chunk.rawBytes()), address);
        });
  }

  /// Reads the file, whatever the cache holds.
  void verify(ChunkReader file) {
    var _ = file.parse(chunk, _ -> true);
  }
}
