package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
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
  /// So many coded bytes are decoded at once. What they become stays in the CPU's first cache.
  private static final int RUN_BYTES = 2048;

  static StringValues parse(Input in, int rows, long symbols) {
    IntegerStream offsets = IntegerStream.parse(in, rows + 1);
    return new StringValues(symbols, offsets, in.skip(offsets.extent().max()));
  }

  @Override
  public FlatVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    IntegerVector starts = offsets.read(from, count + 1, scratch.buffer, scratch.deeper());
    long views = into.reserve(count, Views.BYTES);
    for (int row = 0; row < count; ) {
      int end = symbols == 0 ? row : endOfRun(starts, row);
      if (end > row) {
        decodeRun(starts, row, end, views, into.strings(), scratch.deeper());
        row = end;
      } else {
        decode(starts, row, views + (long) Views.BYTES * row++, into.strings());
      }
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

  /// The row after the last that fits a run from `first`.
  private static int endOfRun(IntegerVector starts, int first) {
    long limit = starts.getLong(first) + RUN_BYTES;
    int end = first;
    while (end + 1 < starts.length() && starts.getLong(end + 1) <= limit) {
      end++;
    }
    return end;
  }

  private void decodeRun(
      IntegerVector starts, int first, int end, long views, ByteArena arena, Scratch scratch) {
    long origin = starts.getLong(first);
    int bytes = (int) (starts.getLong(end) - origin);
    long room = (long) bytes * SymbolTable.MAX_SYMBOL_BYTES;
    long text = arena.allocate(room);
    long decoded = scratch.buffer.reserve(RUN_BYTES + 1, Integer.BYTES);
    arena.trim(room - SymbolTable.decodeRun(symbols, data + origin, bytes, text, decoded));
    for (int row = first, from = 0; row < end; row++) {
      int to = Memory.getInt(decoded + 4 * (starts.getLong(row + 1) - origin));
      Views.write(views + (long) Views.BYTES * row, text + from, to - from);
      from = to;
    }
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
