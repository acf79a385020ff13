package dev.sheaf.store.segment;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.encoding.DictionaryFormat;
import dev.sheaf.store.encoding.DistinctValues;
import dev.sheaf.store.encoding.Encoding;
import dev.sheaf.store.encoding.PageEncoder;
import dev.sheaf.store.index.BitmapGroup;
import dev.sheaf.store.index.BloomFilter;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkWriter;
import dev.sheaf.store.io.Output;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.DistinctSketch;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Writes one column of a segment in two steps: its data now, and its indexes, which it holds until
/// then, once every column's data is written.
final class ColumnWriter {
  private final StoredColumn column;
  private final SegmentOptions options;
  private final Workspace workspace;
  private final Output heldIndexes;
  private final List<ColumnWriter> parts = new ArrayList<>();
  private final List<PageEntry> pages = new ArrayList<>();
  private final List<Held> bloomFilters = new ArrayList<>();
  private final Map<Integer, Held> bitmapGroups = new TreeMap<>();
  private @Nullable PrefixIndex prefixIndex;
  private @Nullable Chunk distinctChunk;
  private int distinctCount;
  private boolean coded;
  private int heldBytes;

  /// A part of [#heldIndexes].
  private record Held(int start, int bytes) {}

  ColumnWriter(StoredColumn column, SegmentOptions options, Workspace workspace) {
    this.column = column;
    this.options = options;
    this.workspace = workspace;
    this.heldIndexes = new Output(workspace);
  }

  /// @param temporary memory that is needed only until the summary has been made
  Supplier<ColumnSummary> writeData(
      ChunkWriter file, Vector values, boolean withPrefixIndex, Workspace temporary) {
    Supplier<DistinctSketch> sketch = write(file, values, temporary);
    file.flush();
    placeData(file);
    prefixIndex =
        withPrefixIndex ? PrefixIndex.of(temporary.newVectorBuffer().flatten(values)) : null;
    return () -> ColumnSummary.of(column, values, sketch, wholeZoneMap());
  }

  /// Adds the footers of the column and of its parts.
  void writeIndexes(ChunkWriter file, Output out, List<ColumnFooter> footers) {
    footers.add(writeOwnIndexes(file, out));
    for (ColumnWriter part : parts) {
      part.writeIndexes(file, out, footers);
    }
  }

  /// Returns the quickest way to a sketch of the values.
  private Supplier<DistinctSketch> write(ChunkWriter file, Vector vector, Workspace temporary) {
    Output out = new Output(temporary);
    DistinctValues known =
        vector instanceof DictionaryVector given && column.type().isText() && !column.bloomFilter()
            ? DistinctValues.of(given, temporary)
            : null;
    if (known != null
        && DictionaryChoice.pays(known, DictionaryChoice.maxStrings(vector.length()))) {
      coded = true;
      writeDistinct(file, known, out);
      writePages(file, known.codes(), known, out, temporary);
      return () -> DistinctSketch.of(known.entries(), temporary.kernels());
    }
    FlatVector values = temporary.newVectorBuffer().flatten(vector);
    Supplier<DistinctSketch> sketch =
        Suppliers.memoize(() -> DistinctSketch.of(values, temporary.kernels()));
    if (column.type().isNested()) {
      writeNested(file, values, temporary);
      return sketch;
    }
    int maxEntries =
        DictionaryChoice.maxEntries(values, () -> encoder(values, temporary).sampleBitsPerRow(0));
    int limit = column.bitmapIndex() ? values.length() : maxEntries;
    DistinctValues distinct =
        limit == 0 || !column.type().isComparable()
            ? null
            : DistinctValues.of(values, limit, () -> sketch.get().estimate(), temporary);
    if (distinct != null) {
      coded = DictionaryChoice.pays(distinct, maxEntries);
      if (coded || column.bitmapIndex()) {
        writeDistinct(file, distinct, out);
      }
    }
    writePages(file, values, coded ? distinct : null, out, temporary);
    return distinct == null
        ? sketch
        : () -> DistinctSketch.of(distinct.entries(), temporary.kernels());
  }

  private void placeData(ChunkWriter file) {
    pages.replaceAll(page -> new PageEntry(page.zoneMap(), file.placed(page.data()), null));
    distinctChunk = distinctChunk == null ? null : file.placed(distinctChunk);
    parts.forEach(part -> part.placeData(file));
  }

  private void writeNested(ChunkWriter file, FlatVector values, Workspace temporary) {
    Shreds shreds = new Shreds(column.type(), values, temporary);
    Output out = new Output(temporary);
    writePages(file, values, shreds.lengths(), null, out, temporary);
    if (!shreds.hasEntries()) {
      return;
    }
    addPart(DataType.BIGINT).writePages(file, shreds.offsets(), null, out, temporary);
    for (int field = 0; field < column.type().fields().size(); field++) {
      try (MemoryScope memory = temporary.memory().newChild()) {
        Workspace own = new Workspace(memory, temporary.kernels());
        var _ = addPart(column.type().part(field)).write(file, shreds.field(field, own), own);
      }
    }
  }

  private ColumnWriter addPart(DataType type) {
    int id = ColumnFooter.idOfPartOf(column.id());
    parts.add(new ColumnWriter(new StoredColumn(id, type, false, false), options, workspace));
    return parts.getLast();
  }

  private ColumnFooter writeOwnIndexes(ChunkWriter file, Output out) {
    for (int page = 0; page < bloomFilters.size(); page++) {
      PageEntry entry = pages.get(page);
      pages.set(
          page, new PageEntry(entry.zoneMap(), entry.data(), write(file, bloomFilters.get(page))));
    }
    out.putList(pages, PageEntry::write);
    Chunk pagesChunk = file.write(out);
    Chunk bitmapsChunk = bitmapGroups.isEmpty() ? null : writeBitmapIndex(file, out);
    Chunk prefixChunk = null;
    if (prefixIndex != null) {
      prefixIndex.write(out);
      prefixChunk = file.write(out);
    }
    return new ColumnFooter(
        column.id(),
        column.type().physical(),
        wholeZoneMap(),
        pagesChunk,
        distinctCount,
        distinctChunk,
        coded,
        bitmapsChunk,
        prefixChunk);
  }

  private ZoneMap wholeZoneMap() {
    return pages.stream().map(PageEntry::zoneMap).reduce(ZoneMap::merge).orElseThrow();
  }

  private void writeDistinct(ChunkWriter file, DistinctValues distinct, Output out) {
    distinctCount = distinct.entries().length();
    DictionaryFormat.write(distinct.entries(), out);
    distinctChunk = file.write(out);
    if (column.bitmapIndex()) {
      BitmapGroup.writeAll(
          distinct.codes(), distinctCount, heldIndexes, first -> bitmapGroups.put(first, hold()));
    }
  }

  private void writePages(
      ChunkWriter file,
      FlatVector values,
      @Nullable DistinctValues dictionary,
      Output out,
      Workspace temporary) {
    writePages(
        file, values, dictionary == null ? values : dictionary.codes(), dictionary, out, temporary);
  }

  /// @param stored the values, their codes, or the lengths of nested ones
  private void writePages(
      ChunkWriter file,
      FlatVector values,
      FlatVector stored,
      @Nullable DistinctValues dictionary,
      Output out,
      Workspace temporary) {
    FlatVector bounded = dictionary == null ? values : stored;
    PageEncoder encoder = encoder(stored, temporary);
    for (int from = 0; from < values.length(); ) {
      int rows = encoder.encode(from, out);
      ZoneMap zoneMap = ZoneMap.of(column.type(), bounded.slice(from, rows), temporary.kernels());
      zoneMap = dictionary == null ? zoneMap : zoneMap.decode(dictionary.entries());
      pages.add(new PageEntry(zoneMap, file.write(out), null));
      if (column.bloomFilter()) {
        BloomFilter.write(values.slice(from, rows), heldIndexes);
        bloomFilters.add(hold());
      }
      from += rows;
    }
  }

  private PageEncoder encoder(FlatVector stored, Workspace temporary) {
    return new PageEncoder(
        stored, coded, options.maxPageRows(), EnumSet.allOf(Encoding.class), temporary);
  }

  private Chunk writeBitmapIndex(ChunkWriter file, Output out) {
    List<BitmapEntry> entries = new ArrayList<>();
    for (Map.Entry<Integer, Held> group : bitmapGroups.entrySet()) {
      entries.add(new BitmapEntry(group.getKey(), write(file, group.getValue())));
    }
    out.putList(entries, BitmapEntry::write);
    return file.write(out);
  }

  /// Marks off what was added to [#heldIndexes] since the last call.
  private Held hold() {
    Held held = new Held(heldBytes, heldIndexes.size() - heldBytes);
    heldBytes = heldIndexes.size();
    return held;
  }

  private Chunk write(ChunkWriter file, Held held) {
    return file.write(heldIndexes.address() + held.start, held.bytes);
  }
}
