package dev.sheaf.store.segment;

import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import org.jspecify.annotations.Nullable;

/// One column's part of the footer.
///
/// @param id a table column's, or for a part of a nested column, its depth negated. Parts follow
///   what they are part of, in the order that [Shreds] gives
/// @param pages the list of [PageEntry], which is the ordinal index and the page zone maps
/// @param distinct the number of entries in `values`
/// @param values the sorted distinct values, for the pages' codes, the bitmap index or both
/// @param coded whether the pages hold codes
/// @param bitmaps the list of [BitmapEntry]
record ColumnFooter(
    int id,
    PhysicalType type,
    ZoneMap zoneMap,
    Chunk pages,
    int distinct,
    @Nullable Chunk values,
    boolean coded,
    @Nullable Chunk bitmaps,
    @Nullable Chunk prefixIndex) {

  static int idOfPartOf(int id) {
    return Math.min(id, 0) - 1;
  }

  static ColumnFooter read(Input in) {
    return new ColumnFooter(
        in.getInt(),
        PhysicalType.values()[in.getByte()],
        ZoneMap.read(in),
        Chunk.read(in),
        in.getInt(),
        Chunk.readOptional(in),
        in.getByte() != 0,
        Chunk.readOptional(in),
        Chunk.readOptional(in));
  }

  void write(Output out) {
    out.putInt(id);
    out.putByte(type.ordinal());
    zoneMap.write(out);
    pages.write(out);
    out.putInt(distinct);
    Chunk.writeOptional(values, out);
    out.putByte(coded ? 1 : 0);
    Chunk.writeOptional(bitmaps, out);
    Chunk.writeOptional(prefixIndex, out);
  }
}
