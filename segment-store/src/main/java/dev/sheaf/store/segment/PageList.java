package dev.sheaf.store.segment;

import dev.sheaf.store.encoding.Page;
import dev.sheaf.store.index.BloomFilter;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.io.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// A column's pages: the ordinal index, which finds a row's page, and each page's zone map.
public final class PageList {
  final List<PageEntry> entries;

  /// One more than there are pages: the last is the row count.
  private final int[] firstRows;

  final List<CachedChunk<Page>> pages = new ArrayList<>();
  final List<CachedChunk<BloomFilter>> bloomFilters = new ArrayList<>();

  PageList(List<PageEntry> entries) {
    this.entries = entries;
    this.firstRows = new int[entries.size() + 1];
    for (PageEntry entry : entries) {
      int rows = entry.zoneMap().rows();
      firstRows[pages.size() + 1] = firstRows[pages.size()] + rows;
      pages.add(new CachedChunk<>(entry.data(), 0, (in, _) -> Page.parse(in, rows)));
      Chunk bloomFilter = entry.bloomFilter();
      if (bloomFilter != null) {
        bloomFilters.add(new CachedChunk<>(bloomFilter, 0, (in, _) -> BloomFilter.parse(in)));
      }
    }
  }

  public int pageOf(int row) {
    int index = Arrays.binarySearch(firstRows, row);
    return index >= 0 ? index : -index - 2;
  }

  public int firstRow(int page) {
    return firstRows[page];
  }

  /// The row after the page's last.
  public int endRow(int page) {
    return firstRows[page + 1];
  }

  public ZoneMap zoneMap(int page) {
    return entries.get(page).zoneMap();
  }

  public boolean hasBloomFilters() {
    return !bloomFilters.isEmpty();
  }
}
