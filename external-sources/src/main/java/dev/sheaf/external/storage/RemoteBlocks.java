package dev.sheaf.external.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.external.file.InputFile;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Blocks of remote files that were read lately. A reader that goes straight on finds the next ones
/// already on their way.
public final class RemoteBlocks {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int AHEAD = 4;
  private static final int HEAP_PARTS = 16;
  private final Cache<Key, CompletableFuture<byte[]>> blocks =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(Runtime.getRuntime().maxMemory() / HEAP_PARTS / BLOCK_BYTES)
          .build();

  private record Key(Object version, long start) {}

  InputFile fileOf(Blob blob) {
    return new InputFile(
        blob.name(), blob.size(), (InputFile.Elsewhere) position -> around(blob, position));
  }

  private Map.@Nullable Entry<Long, byte[]> around(Blob blob, long position) {
    if (position < 0 || position >= blob.size()) {
      return null;
    }
    long start = position - position % BLOCK_BYTES;
    CompletableFuture<byte[]> block = request(blob, start);
    if (blocks.asMap().containsKey(new Key(blob.version(), start - BLOCK_BYTES))) {
      for (long next = start + BLOCK_BYTES;
          next < Math.min(blob.size(), start + (long) AHEAD * BLOCK_BYTES);
          next += BLOCK_BYTES) {
        var _ = request(blob, next);
      }
    }
    return Map.entry(start, Waits.resultOf(block));
  }

  /// One that has failed is asked for again.
  private CompletableFuture<byte[]> request(Blob blob, long start) {
    return requireNonNull(
        blocks
            .asMap()
            .compute(
                new Key(blob.version(), start),
                (_, known) ->
                    known != null && !known.isCompletedExceptionally()
                        ? known
                        : Waits.start(
                            () ->
                                blob.read(
                                    start, (int) Math.min(BLOCK_BYTES, blob.size() - start)))));
  }
}
