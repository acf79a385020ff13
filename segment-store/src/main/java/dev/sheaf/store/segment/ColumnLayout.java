package dev.sheaf.store.segment;

import static java.util.Objects.requireNonNull;

import dev.sheaf.store.cache.Pinned;
import dev.sheaf.store.encoding.Page;
import dev.sheaf.store.io.Chunk;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// How one column of a segment is stored, together with its parts if it is nested.
public final class ColumnLayout {
  /// Only a page itself says how it is encoded, so just so many of each part are read.
  private static final int SAMPLED_PAGES = 8;

  private final Set<String> encodings = new LinkedHashSet<>();
  private final Set<String> compressions = new LinkedHashSet<>();
  private final Set<String> indexes = new LinkedHashSet<>();
  private long pages;
  private long dataBytes;
  private long indexBytes;

  public ColumnLayout(SegmentColumn column) {
    add(column);
  }

  /// Those of a sample of its pages.
  public String encodings() {
    return String.join("; ", encodings);
  }

  public String compressions() {
    return String.join(", ", compressions);
  }

  /// Apart from zone maps, which every column has.
  public String indexes() {
    return String.join(", ", indexes);
  }

  public long pages() {
    return pages;
  }

  /// Of its pages and its dictionary, on disk.
  public long dataBytes() {
    return dataBytes;
  }

  public long indexBytes() {
    return indexBytes;
  }

  private void add(SegmentColumn column) {
    List<PageEntry> entries = column.pages().entries;
    pages += entries.size();
    for (PageEntry entry : entries) {
      dataBytes += entry.data().storedBytes();
      compressions.add(entry.data().compression().name());
      addIndex("bloom filter", entry.bloomFilter());
    }
    int step = Math.ceilDiv(entries.size(), SAMPLED_PAGES);
    for (int at = 0; at < entries.size(); at += step) {
      try (Pinned<Page> page = column.pinPage(at, new ReadCounts())) {
        encodings.add(describe(page.value()));
      }
    }
    ColumnFooter footer = column.footer;
    indexBytes += footer.pages().storedBytes();
    if (footer.coded()) {
      dataBytes += requireNonNull(footer.values()).storedBytes();
    } else {
      addIndex("bitmap", footer.values());
    }
    addIndex("prefix", footer.prefixIndex());
    addIndex("bitmap", footer.bitmaps());
    column.bitmapChunks().forEach(chunk -> addIndex("bitmap", chunk));
    column.parts().forEach(this::add);
  }

  private void addIndex(String kind, @Nullable Chunk chunk) {
    if (chunk != null) {
      indexes.add(kind);
      indexBytes += chunk.storedBytes();
    }
  }

  private static String describe(Page page) {
    String values =
        switch (page.kind()) {
          case INTEGERS, WIDE_INTEGERS, REALS -> "";
          case CODES -> "dictionary, ";
          case DECIMAL_REALS -> "as decimals, ";
          case STRINGS -> "plain";
          case SYMBOL_STRINGS -> "symbol table";
        };
    return values
        + page.encoding()
            .map(each -> each.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .orElse("");
  }
}
