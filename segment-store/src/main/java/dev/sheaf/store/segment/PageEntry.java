package dev.sheaf.store.segment;

import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import org.jspecify.annotations.Nullable;

/// One page in its column's list. A page's first row is the sum of the rows before it.
record PageEntry(ZoneMap zoneMap, Chunk data, @Nullable Chunk bloomFilter) {
  static PageEntry read(Input in) {
    return new PageEntry(ZoneMap.read(in), Chunk.read(in), Chunk.readOptional(in));
  }

  void write(Output out) {
    zoneMap.write(out);
    data.write(out);
    Chunk.writeOptional(bloomFilter, out);
  }
}
