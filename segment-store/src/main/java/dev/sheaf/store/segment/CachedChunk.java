package dev.sheaf.store.segment;

import com.google.common.collect.Lists;
import dev.sheaf.store.cache.CacheSlot;
import dev.sheaf.store.cache.PageCache;
import dev.sheaf.store.cache.Pinned;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkReader;
import dev.sheaf.store.io.Input;
import java.util.List;
import java.util.function.LongConsumer;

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
    Pinned<T> cached = slot.tryPin(counts.scan);
    counts.addUsed(chunk);
    return cached != null ? cached : load(cache, counts, address -> file.read(chunk, address));
  }

  /// Caches, with one read, those of some neighbouring chunks that come before any cached one.
  static <T> void readTogether(
      List<CachedChunk<T>> neighbours, ChunkReader file, PageCache cache, ReadCounts counts) {
    if (neighbours.getFirst().slot.isFilled()) {
      return;
    }
    List<CachedChunk<T>> missing =
        neighbours.stream().takeWhile(each -> !each.slot.isFilled()).toList();
    if (missing.size() > 1) {
      file.readTogether(
          Lists.transform(missing, each -> each.chunk),
          (index, filler) -> missing.get(index).load(cache, counts, filler).close());
    }
  }

  private Pinned<T> load(PageCache cache, ReadCounts counts, LongConsumer filler) {
    counts.addFromDisk(chunk);
    return cache.load(
        slot,
        counts.scan,
        extraBytes + chunk.rawBytes(),
        address -> {
          filler.accept(address + extraBytes);
          return parser.parse(new Input(address + extraBytes, chunk.rawBytes()), address);
        });
  }

  /// Reads the file, whatever the cache holds.
  void verify(ChunkReader file) {
    var _ = file.parse(chunk, _ -> true);
  }
}
