package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.store.io.Input;

/// Strings one after another, and the offset at which each starts. Plain strings are not copied:
/// their views point into the page.
///
/// @param symbols the address of the [SymbolTable] that the strings are coded with, or 0
record StringValues(long symbols, IntegerStream offsets, long data) implements PageValues {
  static StringValues parse(Input in, int rows, long symbols) {
    IntegerStream offsets = IntegerStream.parse(in, rows + 1);
    return new StringValues(symbols, offsets, in.skip(offsets.extent().max()));
  }

  @Override
  public FlatVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    IntegerVector starts = offsets.read(from, count + 1, scratch.buffer, scratch.deeper());
    long views = into.reserve(count, Views.BYTES);
    for (int row = 0; row < count; row++) {
      decode(starts, row, views + (long) Views.BYTES * row, into.strings());
    }
    return new BytesVector(views, count, null);
  }

  @Override
  public FlatVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    IntegerVector starts =
        offsets.read(from, selection.rows() + 1, scratch.buffer, scratch.deeper());
    int[] positions = selection.positions();
    long views = into.reserve(selection.count(), Views.BYTES);
    for (int i = 0; i < selection.count(); i++) {
      decode(starts, positions[i], views + (long) Views.BYTES * i, into.strings());
    }
    return new BytesVector(views, selection.count(), null);
  }

  private void decode(IntegerVector starts, int row, long view, ByteArena arena) {
    long start = data + starts.getLong(row);
    long end = data + starts.getLong(row + 1);
    if (symbols == 0) {
      Views.write(view, start, (int) (end - start));
      return;
    }
    long room = (end - start) * SymbolTable.MAX_SYMBOL_BYTES;
    long text = arena.allocate(room);
    int length = SymbolTable.decode(symbols, start, end, text);
    Views.write(view, text, length);
    arena.trim(room - length);
  }
}
