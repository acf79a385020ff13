package dev.sheaf.store.rowset;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.Container;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;

/// The deleted rows of a [Part]. It is immutable, and adding marks copies only the chunks of 65,536
/// rows that they fall in, so every version of a table can have its own.
public final class DeleteMarks {
  public static final int CHUNK_BITS = 16;
  public static final int CHUNK_ROWS = 1 << CHUNK_BITS;
  public static final DeleteMarks NONE = new DeleteMarks(new Container[0], 0);

  private final @Nullable Container[] chunks;
  private final int count;

  private DeleteMarks(@Nullable Container[] chunks, int count) {
    this.chunks = chunks;
    this.count = count;
  }

  /// The bitmap stays the caller's.
  public DeleteMarks with(RoaringBitmap rows) {
    if (rows.isEmpty()) {
      return this;
    }
    @Nullable Container[] more =
        Arrays.copyOf(chunks, Math.max(chunks.length, (rows.last() >>> CHUNK_BITS) + 1));
    int total = count;
    for (ContainerPointer each = rows.getContainerPointer();
        each.getContainer() != null;
        each.advance()) {
      Container old = more[each.key()];
      Container both = old == null ? each.getContainer().clone() : old.or(each.getContainer());
      total += both.getCardinality() - (old == null ? 0 : old.getCardinality());
      more[each.key()] = both;
    }
    return new DeleteMarks(more, total);
  }

  public int count() {
    return count;
  }

  /// The marks from row `from` up to `to`.
  public int count(int from, int to) {
    int marked = 0;
    for (int chunk = from >>> CHUNK_BITS;
        chunk < chunks.length && chunk << CHUNK_BITS < to;
        chunk++) {
      int start = chunk << CHUNK_BITS;
      marked += countBefore(chunk, to - start) - countBefore(chunk, from - start);
    }
    return marked;
  }

  public boolean contains(int row) {
    Container chunk = chunk(row >>> CHUNK_BITS);
    return chunk != null && chunk.contains((char) row);
  }

  /// Writes a bit for each row of a chunk, or returns false if none of them is marked.
  public boolean copyChunk(int index, long[] bits) {
    Container chunk = chunk(index);
    if (chunk != null) {
      Arrays.fill(bits, 0);
      chunk.copyBitmapTo(bits, 0);
    }
    return chunk != null;
  }

  /// A view, which must not be changed.
  public RoaringBitmap asBitmap() {
    RoaringBitmap rows = new RoaringBitmap();
    for (int index = 0; index < chunks.length; index++) {
      if (chunks[index] != null) {
        rows.append((char) index, chunks[index]);
      }
    }
    return rows;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof DeleteMarks marks && asBitmap().equals(marks.asBitmap());
  }

  @Override
  public int hashCode() {
    return count;
  }

  private @Nullable Container chunk(int index) {
    return index < chunks.length ? chunks[index] : null;
  }

  private int countBefore(int index, int row) {
    Container chunk = chunk(index);
    if (chunk == null || row <= 0) {
      return 0;
    }
    return row >= CHUNK_ROWS ? chunk.getCardinality() : chunk.rank((char) (row - 1));
  }
}
