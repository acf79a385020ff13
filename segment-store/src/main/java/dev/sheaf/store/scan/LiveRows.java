package dev.sheaf.store.scan;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.store.rowset.DeleteMarks;

/// Takes deleted rows out of one thread's batches.
final class LiveRows {
  /// Up to this many rows, asking about each is quicker than unpacking their chunk's marks.
  private static final int FEW = 16;

  private long[] chunk = new long[0];
  private long[] marked = new long[0];
  private DeleteMarks unpacked = DeleteMarks.NONE;
  private int chunkIndex;
  private boolean chunkHasMarks;

  /// Narrows a selection of the rows from `from`, which all lie in one chunk.
  @SuppressWarnings("ReferenceEquality") // An equal copy only costs unpacking again.
  void narrow(DeleteMarks marks, int from, Selection selection) {
    int rows = selection.rows();
    if (selection.count() <= FEW) {
      int[] positions = selection.positions();
      for (int i = 0; i < selection.count(); i++) {
        if (marks.contains(from + positions[i])) {
          Bits.clear(selection.mask(), positions[i]);
        }
      }
      selection.update(rows);
      return;
    }
    if (marks != unpacked || from >>> DeleteMarks.CHUNK_BITS != chunkIndex) {
      unpack(marks, from >>> DeleteMarks.CHUNK_BITS);
    }
    if (chunkHasMarks) {
      Bits.slice(chunk, from % DeleteMarks.CHUNK_ROWS, rows, marked);
      Bits.andNot(selection.mask(), marked, rows);
      selection.update(rows);
    }
  }

  private void unpack(DeleteMarks marks, int index) {
    if (chunk.length == 0) {
      chunk = new long[Bits.words(DeleteMarks.CHUNK_ROWS)];
      marked = new long[Bits.words(Batch.MAX_ROWS)];
    }
    unpacked = marks;
    chunkIndex = index;
    chunkHasMarks = marks.copyChunk(index, chunk);
  }
}
