package dev.sheaf.store.segment;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.sheaf.exec.memory.MemoryBudget;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/// The segments whose metadata is on the heap. Closing one orphans its cached pages, so each counts
/// only for the indexes that it has really read.
final class OpenSegments {
  /// They may take one part in this many of the budget.
  private static final int SHARE = 32;

  /// Parsed metadata takes about this many times its size on disk.
  private static final int HEAP_FACTOR = 6;

  private final MemoryBudget budget;
  private final Cache<SegmentId, Entry> entries;

  private record Entry(Segment segment, long bytes) {}

  OpenSegments(MemoryBudget budget) {
    this.budget = budget;
    this.entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(budget.limit() / SHARE)
            .weigher((SegmentId _, Entry entry) -> Math.toIntExact(entry.bytes))
            .removalListener(
                (@Nullable SegmentId _, @Nullable Entry entry, RemovalCause _) ->
                    budget.unreserve(requireNonNull(entry).bytes))
            .build();
  }

  /// @param reader opens the segment, which is to tell of the stored bytes of each index it parses
  Segment get(SegmentId id, Function<ObjLongConsumer<Segment>, Segment> reader) {
    return entries.get(
            id,
            _ -> {
              Segment segment = reader.apply((grown, bytes) -> grow(id, grown, bytes));
              return reserved(segment, HEAP_FACTOR * segment.footerBytes());
            })
        .segment;
  }

  void close(SegmentId id) {
    entries.invalidate(id);
  }

  void closeAll() {
    entries.invalidateAll();
  }

  @SuppressWarnings("ReferenceEquality") // A scan may still hold one that was closed and reopened.
  private void grow(SegmentId id, Segment segment, long storedBytes) {
    entries
        .asMap()
        .computeIfPresent(
            id,
            (_, entry) ->
                entry.segment == segment
                    ? reserved(segment, entry.bytes + HEAP_FACTOR * storedBytes)
                    : entry);
  }

  private Entry reserved(Segment segment, long bytes) {
    budget.reserve(bytes);
    return new Entry(segment, bytes);
  }
}
