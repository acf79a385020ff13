package dev.sheaf.store.segment;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.store.cache.PageCache;
import dev.sheaf.store.cache.Pinned;
import dev.sheaf.store.encoding.DictionaryFormat;
import dev.sheaf.store.encoding.Page;
import dev.sheaf.store.index.BitmapGroup;
import dev.sheaf.store.index.BloomFilter;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkReader;
import dev.sheaf.store.io.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One column of an open segment. Each index is read when it is first needed.
public final class SegmentColumn {
  final ColumnFooter footer;
  private final List<SegmentColumn> parts;
  private final ChunkReader file;
  private final PageCache cache;
  private final LongConsumer onParsed;
  private final Supplier<PageList> pages;
  private final @Nullable CachedChunk<Dictionary> distinctValues;
  private final @Nullable Supplier<PrefixIndex> prefixIndex;
  private final @Nullable Supplier<NavigableMap<Integer, CachedChunk<BitmapGroup>>> bitmapGroups;

  SegmentColumn(
      ColumnFooter footer,
      List<SegmentColumn> parts,
      ChunkReader file,
      PageCache cache,
      LongConsumer onParsed) {
    this.footer = footer;
    this.parts = parts;
    this.file = file;
    this.cache = cache;
    this.onParsed = onParsed;
    this.pages = lazily(footer.pages(), in -> new PageList(in.getList(PageEntry::read)));
    Chunk prefix = footer.prefixIndex();
    this.prefixIndex = prefix == null ? null : lazily(prefix, PrefixIndex::read);
    Chunk bitmaps = footer.bitmaps();
    this.bitmapGroups = bitmaps == null ? null : lazily(bitmaps, SegmentColumn::readGroups);
    Chunk values = footer.values();
    this.distinctValues =
        values == null
            ? null
            : new CachedChunk<>(
                values,
                DictionaryFormat.viewBytes(footer.type(), footer.distinct()),
                (in, views) -> DictionaryFormat.parse(in, footer.type(), footer.distinct(), views));
  }

  public ZoneMap zoneMap() {
    return footer.zoneMap();
  }

  /// Those of a nested column: see [Shreds].
  public List<SegmentColumn> parts() {
    return parts;
  }

  public PageList pages() {
    return pages.get();
  }

  /// Whether the pages hold codes into [#pinDistinctValues].
  public boolean isCoded() {
    return footer.coded();
  }

  public boolean hasBitmapIndex() {
    return bitmapGroups != null;
  }

  public @Nullable PrefixIndex prefixIndex() {
    return prefixIndex == null ? null : prefixIndex.get();
  }

  public Pinned<Page> pinPage(int page, ReadCounts counts) {
    return pages().pages.get(page).pin(file, cache, counts);
  }

  /// If a page is not cached, reads it together with some that follow.
  public void readAhead(int page, int most, ReadCounts counts) {
    List<CachedChunk<Page>> all = pages().pages;
    CachedChunk.readTogether(
        all.subList(page, Math.min(all.size(), page + most)), file, cache, counts);
  }

  public Pinned<BloomFilter> pinBloomFilter(int page, ReadCounts counts) {
    return pages().bloomFilters.get(page).pin(file, cache, counts);
  }

  /// The sorted values of a column that is coded or has a bitmap index.
  public Pinned<Dictionary> pinDistinctValues(ReadCounts counts) {
    return requireNonNull(distinctValues).pin(file, cache, counts);
  }

  /// The rows that hold any of these distinct values, given by ascending position. The position
  /// after the last stands for NULL.
  public RoaringBitmap rowsWith(int[] entries, ReadCounts counts) {
    NavigableMap<Integer, CachedChunk<BitmapGroup>> groups = requireNonNull(bitmapGroups).get();
    RoaringBitmap rows = new RoaringBitmap();
    for (int i = 0; i < entries.length; ) {
      Map.Entry<Integer, CachedChunk<BitmapGroup>> group = groups.floorEntry(entries[i]);
      int end = Objects.requireNonNullElse(groups.higherKey(entries[i]), Integer.MAX_VALUE);
      try (Pinned<BitmapGroup> bitmaps = group.getValue().pin(file, cache, counts)) {
        for (; i < entries.length && entries[i] < end; i++) {
          rows.or(bitmaps.value().get(entries[i] - group.getKey()));
        }
      }
    }
    return rows;
  }

  /// Those of its bitmap index.
  Stream<Chunk> bitmapChunks() {
    return Stream.ofNullable(footer.bitmaps())
        .flatMap(list -> file.parse(list, in -> in.getList(BitmapEntry::read)).stream())
        .map(BitmapEntry::group);
  }

  void verify() {
    List<CachedChunk<?>> chunks = new ArrayList<>(pages().pages);
    chunks.addAll(pages().bloomFilters);
    if (distinctValues != null) {
      chunks.add(distinctValues);
    }
    if (bitmapGroups != null) {
      chunks.addAll(bitmapGroups.get().values());
    }
    chunks.forEach(chunk -> chunk.verify(file));
    var _ = prefixIndex();
    parts.forEach(SegmentColumn::verify);
  }

  private <T> Supplier<T> lazily(Chunk chunk, Function<Input, T> parser) {
    return Suppliers.memoize(
        () -> {
          onParsed.accept(chunk.rawBytes());
          return file.parse(chunk, parser);
        });
  }

  private static NavigableMap<Integer, CachedChunk<BitmapGroup>> readGroups(Input list) {
    NavigableMap<Integer, CachedChunk<BitmapGroup>> groups = new TreeMap<>();
    for (BitmapEntry entry : list.getList(BitmapEntry::read)) {
      groups.put(
          entry.firstEntry(),
          new CachedChunk<>(entry.group(), 0, (in, _) -> BitmapGroup.parse(in)));
    }
    return groups;
  }
}
