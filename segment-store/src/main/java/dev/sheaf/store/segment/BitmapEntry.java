package dev.sheaf.store.segment;

import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;

/// Where the [BitmapGroup] that starts with a given entry lies.
record BitmapEntry(int firstEntry, Chunk group) {
  static BitmapEntry read(Input in) {
    return new BitmapEntry(in.getInt(), Chunk.read(in));
  }

  void write(Output out) {
    out.putInt(firstEntry);
    group.write(out);
  }
}
