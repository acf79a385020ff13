package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the permutation that sorts some rows. Ties keep their order. Used by one thread.
///
/// Each row is one word: its number in the low bits, and above them as much of its normalized key
/// as fits. The words are radix sorted, and only those that tie are given the next bits of the key,
/// so later columns and the ends of long strings are read just where they decide something.
public final class RowSorter {
  /// The working memory that a sort takes for each row.
  public static final int BYTES_PER_ROW = 2 * Long.BYTES + Integer.BYTES;

  private final List<SortKey> keys;
  private final Workspace workspace;
  private final Buffer words;
  private final Buffer spare;
  private final LazyColumns flattened;
  private final WordSorter wordSorter = new WordSorter();
  private final List<KeyField> fields = new ArrayList<>();
  private int[] permutation = new int[0];
  private int rowBits;
  private int rowMask;
  private int wanted;
  private boolean moved;

  public RowSorter(List<SortKey> keys, Workspace workspace) {
    this.keys = keys;
    this.workspace = workspace;
    this.words = workspace.newBuffer();
    this.spare = workspace.newBuffer();
    this.flattened = new LazyColumns(workspace);
  }

  List<SortKey> keys() {
    return keys;
  }

  /// Orders a batch of any length, of which it reads only the key columns.
  ///
  /// @param limit how many of the first rows in sort order are wanted
  /// @return their positions, valid until the next call; or null if the batch is already in order
  public int @Nullable [] sort(Batch rows, int limit) {
    int count = rows.rows();
    if (count <= 1) {
      return null;
    }
    splitKeys(rows);
    if (fields.isEmpty()) {
      return null;
    }
    rowBits = WordSorter.bitsToCount(count);
    rowMask = (int) ((1L << rowBits) - 1);
    wanted = Math.min(limit, count);
    moved = false;
    long address = words.reserve(8L * count);
    for (int row = 0; row < count; row++) {
      Memory.putLong(address + 8L * row, row);
    }
    sortRange(0, count, 0, 0);
    if (!moved) {
      return null;
    }
    if (permutation.length < wanted) {
      workspace.memory().reserve((long) Integer.BYTES * (wanted - permutation.length));
      permutation = new int[wanted];
    }
    for (int i = 0; i < wanted; i++) {
      permutation[i] = rowAt(i);
    }
    return permutation;
  }

  /// Returns the working memory. The sorter may be used again.
  public void release() {
    words.release();
    spare.release();
    for (int i = 0; i < keys.size(); i++) {
      flattened.buffer(i).release();
    }
    workspace.memory().unreserve((long) Integer.BYTES * permutation.length);
    permutation = new int[0];
  }

  private void splitKeys(Batch rows) {
    fields.clear();
    for (int i = 0; i < keys.size(); i++) {
      SortKey key = keys.get(i);
      switch (rows.column(key.column())) {
        case ConstantVector _ -> {}
        case DictionaryVector coded when coded.dictionary().isSorted() ->
            KeyField.split(coded.codes(), key, fields);
        case Vector vector -> KeyField.split(flattened.buffer(i).flatten(vector), key, fields);
      }
    }
  }

  /// Sorts words whose keys are equal up to `offset` into the field at `field`. An offset counts
  /// bits, or in a string bytes.
  private void sortRange(int from, int to, int field, int offset) {
    while (to - from > 1 && field < fields.size()) {
      long range = words.address() + 8L * from;
      int count = to - from;
      Cursor next = writeKeys(range, count, field, offset);
      if (!WordSorter.isSorted(range, count)) {
        moved = true;
        wordSorter.sort(range, spare.reserve(8L * count), count, rowBits, wanted - from);
      }
      if (next.field == fields.size()) {
        return;
      }
      // The longest run of ties is left to this loop, which bounds the depth of the recursion.
      int longestFrom = from;
      int longestTo = from;
      for (int start = from, end; start < Math.min(to, wanted); start = end) {
        end = endOfTies(start, to);
        if (end - start > longestTo - longestFrom) {
          sortTies(longestFrom, longestTo, next);
          longestFrom = start;
          longestTo = end;
        } else {
          sortTies(start, end, next);
        }
      }
      from = longestFrom;
      to = longestTo;
      boolean ended = endsBefore(from, next);
      field = ended ? next.field + 1 : next.field;
      offset = ended ? 0 : next.offset;
    }
  }

  private void sortTies(int from, int to, Cursor next) {
    if (to - from > 1) {
      boolean ended = endsBefore(from, next);
      sortRange(from, to, ended ? next.field + 1 : next.field, ended ? 0 : next.offset);
    }
  }

  /// A place in the normalized key.
  private record Cursor(int field, int offset) {}

  /// Whether the cursor is inside a string field, past the end of this word's string.
  private boolean endsBefore(int word, Cursor cursor) {
    return cursor.offset > 0
        && fields.get(cursor.field) instanceof KeyField.Text text
        && text.length(rowAt(word)) <= cursor.offset;
  }

  /// Fills the words with the next bits of their keys, and returns where those end.
  private Cursor writeKeys(long range, int count, int firstField, int firstOffset) {
    if (firstField > 0 || firstOffset > 0) {
      for (int i = 0; i < count; i++) {
        Memory.putLong(range + 8L * i, Memory.getLong(range + 8L * i) & rowMask);
      }
    }
    int shift = Long.SIZE - 1;
    int field = firstField;
    for (int offset = firstOffset; field < fields.size() && shift > rowBits; field++, offset = 0) {
      switch (fields.get(field)) {
        case KeyField.Nulls nulls -> nulls.write(range, count, rowMask, --shift);
        case KeyField.Numbers numbers -> {
          int taken = Math.min(numbers.bits() - offset, shift - rowBits);
          shift -= taken;
          numbers.write(range, count, rowMask, shift, offset, taken);
          if (offset + taken < numbers.bits()) {
            return new Cursor(field, offset + taken);
          }
        }
        case KeyField.Text text -> {
          int room = (shift - rowBits - KeyField.Text.LENGTH_BITS) / 8;
          int taken = Math.min(room, KeyField.Text.MAX_BYTES);
          if (taken == 0) {
            return new Cursor(field, 0);
          }
          int skipped = text.commonPrefix(range, count, rowMask, offset);
          text.write(range, count, rowMask, rowBits, skipped, taken);
          return new Cursor(field, skipped + taken);
        }
      }
    }
    return new Cursor(field, 0);
  }

  private int endOfTies(int start, int to) {
    long address = words.address();
    long key = Memory.getLong(address + 8L * start) >>> rowBits;
    int end = start + 1;
    while (end < to && Memory.getLong(address + 8L * end) >>> rowBits == key) {
      end++;
    }
    return end;
  }

  private int rowAt(int word) {
    return (int) Memory.getLong(words.address() + 8L * word) & rowMask;
  }
}
