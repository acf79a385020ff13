package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Output;
import java.util.Arrays;

/// Writes strings in the codes of a [SymbolTable], for one thread.
///
/// Where a symbol starts is known only once the one before has been found, and where a string ends
/// would be mispredicted. So strings are laid end to end, and three stretches of them are coded in
/// step, with no branch.
final class SymbolCoder {
  private static final int STRETCHES = 3;

  /// Strings are taken until they have this many bytes.
  private static final int RUN_BYTES = 24 << 10;

  /// For the last eight bytes of a string, how many bits of a word from each lie past its end.
  private static final long BITS_PAST_END = 0x3830282018100800L;

  private final SymbolTable table;
  private final Buffer scratch;
  private int[] starts = new int[0];

  /// These are by the position of a byte of the strings: itself, its bits past the end, and as an
  /// int how far into [#codes] its symbol went, if it starts one.
  private long text;

  private long pastEnd;
  private long codedAt;

  /// A stretch's codes start at twice its position, which leaves room for every byte to be escaped.
  private long codes;

  SymbolCoder(SymbolTable table, Workspace workspace) {
    this.table = table;
    this.scratch = workspace.newBuffer();
  }

  SymbolTable table() {
    return table;
  }

  /// Appends the first of the strings, and returns how many: at least one.
  ///
  /// @param ends gets the size of `out` after each, from `firstEnd` on
  int encode(BytesVector strings, Output out, long[] ends, int firstEnd) {
    int rows = layOut(strings);
    int[] firstRows = new int[STRETCHES + 1];
    Arrays.setAll(firstRows, stretch -> rows * stretch / STRETCHES);
    int[] limits = code(starts[firstRows[1]], starts[firstRows[2]], starts[rows]);
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
      int first = 2 * starts[firstRows[stretch]];
      int end = starts[firstRows[stretch + 1]];
      long shift = (long) out.size() - first;
      for (int row = firstRows[stretch]; row < firstRows[stretch + 1]; row++) {
        int next = starts[row + 1];
        ends[firstEnd + row] =
            shift + (next == end ? limits[stretch] : Memory.getInt(codedAt + 4L * next));
      }
      out.putBytes(codes + first, limits[stretch] - first);
    }
    return rows;
  }

  /// Returns how many strings it took.
  private int layOut(BytesVector strings) {
    starts = starts.length > strings.length() ? starts : new int[strings.length() + 1];
    int rows = 0;
    for (; rows < strings.length() && starts[rows] < RUN_BYTES; rows++) {
      starts[rows + 1] =
          starts[rows] + (strings.isNull(rows) ? 0 : Views.length(strings.view(rows)));
    }
    long room = (long) starts[rows] + Memory.SLACK;
    text = scratch.reserve(8 * room);
    pastEnd = text + room;
    codes = pastEnd + room;
    codedAt = codes + 2 * room;
    for (int row = 0; row < rows; row++) {
      Views.copyOverrunning(
          Views.data(strings.view(row)), text + starts[row], starts[row + 1] - starts[row]);
    }
    Memory.fill(pastEnd, room, (byte) 0);
    // Backwards, so that what a short string writes before its start is put right.
    for (int row = rows; row > 0; row--) {
      Memory.putLong(pastEnd + starts[row] - Long.BYTES, BITS_PAST_END);
    }
    return rows;
  }

  /// Returns where each stretch's codes end.
  private int[] code(int firstEnd, int secondEnd, int thirdEnd) {
    long first = 0;
    long second = progress(firstEnd);
    long third = progress(secondEnd);
    while ((int) first < firstEnd && (int) second < secondEnd && (int) third < thirdEnd) {
      first = step(first);
      second = step(second);
      third = step(third);
    }
    return new int[] {finish(first, firstEnd), finish(second, secondEnd), finish(third, thirdEnd)};
  }

  /// A position in the codes above one in the text. As one word, they take one register.
  private static long progress(long position) {
    return (2 * position) << Integer.SIZE | position;
  }

  private int finish(long progress, int end) {
    long now = progress;
    while ((int) now < end) {
      now = step(now);
    }
    return (int) (now >>> Integer.SIZE);
  }

  private long step(long progress) {
    int at = (int) progress;
    long coded = progress >>> Integer.SIZE;
    int past = Memory.getByte(pastEnd + at);
    long word = Memory.getLong(text + at) << past >>> past;
    int match = table.longestMatch(word);
    Memory.putInt(codedAt + 4L * at, (int) coded);
    Memory.putByte(codes + coded, (byte) match);
    Memory.putByte(codes + coded + 1, (byte) word);
    // The escape, which is the highest code, keeps the byte after it.
    long written = ((match & 0xFF) + 0x101L) >>> 8;
    return progress + (written << Integer.SIZE) + (match >>> 8);
  }
}
