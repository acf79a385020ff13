package dev.sheaf.external.csv;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.value.Cells;

/// A cursor over the rows of a block that [Marker] has marked, which gives their fields as [Cells].
final class Fields {
  private final Block block;
  private final Dialect dialect;
  private final TextBuilder unescaped = new TextBuilder();
  private final boolean isPlain;
  private final boolean hasLines;
  private int word = -1;
  private long bits;
  private int position;
  private int rowEnd;
  private int count;
  private int filled;
  private boolean isMisquoted;

  Fields(Block block, Dialect dialect) {
    this.block = block;
    this.dialect = dialect;
    this.hasLines = dialect.hasLines();
    this.isPlain =
        !dialect.trimsSpace()
            && Bits.next(block.quotes(), true, 0, block.length()) == block.length();
  }

  boolean hasNext() {
    return position < block.length();
  }

  /// Where the next row starts.
  int position() {
    return position;
  }

  /// Reads a row, and writes up to `room` of its cells.
  void next(long[] cells, int first, int room) {
    long[] fieldEnds = block.fieldEnds();
    long[] rowEnds = block.rowEnds();
    int separatorBytes = dialect.separator().length;
    int start = position;
    int index = word;
    long left = bits;
    int fields = 0;
    filled = 0;
    isMisquoted = false;
    while (true) {
      while (left == 0) {
        left = fieldEnds[++index];
      }
      int end = (index << 6) + Long.numberOfTrailingZeros(left);
      left &= left - 1;
      boolean isLast = (rowEnds[index] >>> end & 1) != 0;
      if (isLast) {
        position = end + dialect.rowEnd().length;
        end -= hasLines && end > start && block.bytes()[end - 1] == '\r' ? 1 : 0;
      }
      long cell = isPlain ? Cells.of(start, end - start, Cells.BARE) : cell(start, end);
      if (fields < room) {
        cells[first + fields] = cell;
      } else if (!isBlank(cell)) {
        filled = fields + 1;
      }
      fields++;
      if (isLast) {
        word = index;
        bits = left;
        rowEnd = end;
        count = fields;
        return;
      }
      start = end + separatorBytes;
    }
  }

  /// How many fields the last row has.
  int count() {
    return count;
  }

  /// Whether any of those that found no room has a value.
  boolean overflowed() {
    return filled > 0;
  }

  boolean isMisquoted() {
    return isMisquoted;
  }

  int rowEnd() {
    return rowEnd;
  }

  boolean isBlank(long cell) {
    int at = Cells.start(cell);
    int end = at + Cells.length(cell);
    while (at < end && Cursor.isSpace(block.bytes()[at])) {
      at++;
    }
    return at == end && Cells.kind(cell) == Cells.BARE;
  }

  private long cell(int start, int end) {
    byte[] bytes = block.bytes();
    int from = start;
    int to = end;
    while (from < to && bytes[from] == ' ') {
      from++;
    }
    boolean isQuoted = from < to && bytes[from] == dialect.quote() && dialect.quote() >= 0;
    if (!isQuoted && !dialect.trimsSpace()) {
      return dialect.escape() < 0
          ? Cells.of(start, end - start, Cells.BARE)
          : unescape(start, end, Cells.BARE);
    }
    while (from < to && bytes[to - 1] == ' ') {
      to--;
    }
    if (!isQuoted) {
      return dialect.escape() < 0
          ? Cells.of(from, to - from, Cells.BARE)
          : unescape(from, to, Cells.BARE);
    }
    if (to - from < 2 || bytes[to - 1] != dialect.quote()) {
      isMisquoted = true;
      return Cells.of(from, to - from, Cells.BARE);
    }
    boolean isGuarded = dialect.hasFormulaGuards() && FormulaGuard.isAt(bytes, from + 1, to - 1);
    return unescape(from + (isGuarded ? 2 : 1), to - 1, Cells.QUOTED);
  }

  private long unescape(int from, int to, int kind) {
    byte[] bytes = block.bytes();
    boolean isNull =
        kind == Cells.BARE && to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N';
    if (isNull || Bits.next(block.quotes(), true, from, to) == to) {
      return Cells.of(from, to - from, kind);
    }
    unescaped.clear();
    for (int at = from; at < to; at++) {
      if (bytes[at] == dialect.quote() && kind == Cells.QUOTED) {
        isMisquoted |= ++at == to || bytes[at] != dialect.quote();
      } else if (bytes[at] == dialect.escape() && dialect.escape() >= 0 && at + 1 < to) {
        at++;
      }
      unescaped.append(bytes[at]);
    }
    return Cells.of(block.add(unescaped), unescaped.length(), kind);
  }
}
