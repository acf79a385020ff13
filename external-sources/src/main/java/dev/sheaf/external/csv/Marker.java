package dev.sheaf.external.csv;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.external.text.Block;
import java.util.Arrays;

/// Marks where a block's fields and rows end: first all that look so, by SIMD, and then it takes
/// back those that are in quotes or escaped.
final class Marker {
  private final Dialect dialect;

  Marker(Dialect dialect) {
    this.dialect = dialect;
  }

  /// Returns where the last whole row ends.
  int mark(Block block, boolean isLast) {
    if (isLast) {
      block.endWith(dialect.rowEnd());
    }
    int length = block.length();
    int words = Bits.words(length);
    byte[] delimiter = dialect.rowDelimiter();
    if (delimiter == null) {
      block.markLines(isLast);
    } else {
      block.mark(delimiter, block.lineEnds());
    }
    System.arraycopy(block.lineEnds(), 0, block.rowEnds(), 0, words);
    block.mark(dialect.separator(), block.fieldEnds());
    Bits.or(block.fieldEnds(), block.rowEnds(), length);
    Arrays.fill(block.quotes(), 0, words, 0);
    for (int special : new int[] {dialect.quote(), dialect.escape()}) {
      if (special >= 0) {
        block.markToo(new byte[] {(byte) special}, block.quotes());
      }
    }
    if (dialect.separator().length > 1 || dialect.rowEnd().length > 1) {
      unmarkOverlaps(block);
    }
    unmarkQuoted(block);
    int last = Bits.last(block.rowEnds(), length);
    return last < 0 ? 0 : last + dialect.rowEnd().length;
  }

  /// `|||` has one `||`, not two.
  private void unmarkOverlaps(Block block) {
    int length = block.length();
    for (int at = Bits.next(block.fieldEnds(), true, 0, length); at < length; ) {
      int end =
          at + (Bits.get(block.rowEnds(), at) ? dialect.rowEnd() : dialect.separator()).length;
      unmark(block, at + 1, end);
      at = Bits.next(block.fieldEnds(), true, end, length);
    }
  }

  /// A quote opens only at the start of a field, so `5" nail` is plain text.
  private void unmarkQuoted(Block block) {
    byte[] bytes = block.bytes();
    long[] quotes = block.quotes();
    int length = block.length();
    int opened = -1;
    int taken = -1;
    for (int word = 0; word < Bits.words(length); word++) {
      for (long bits = quotes[word]; bits != 0; bits &= bits - 1) {
        int at = (word << 6) + Long.numberOfTrailingZeros(bits);
        if (at == taken) {
          continue;
        }
        if (bytes[at] != dialect.quote()) {
          taken = at + 1;
          unmark(block, taken, Math.min(length, taken + 1));
        } else if (opened < 0) {
          opened = startsField(block, at) ? at : -1;
        } else if (at + 1 < length && bytes[at + 1] == dialect.quote()) {
          taken = at + 1;
        } else {
          unmark(block, opened, at);
          opened = -1;
        }
      }
    }
    if (opened >= 0) {
      unmark(block, opened, length);
    }
  }

  private boolean startsField(Block block, int quote) {
    for (int at = quote; at > 0; at--) {
      int separator = at - dialect.separator().length;
      int rowEnd = at - dialect.rowEnd().length;
      if ((separator >= 0 && Bits.get(block.fieldEnds(), separator))
          || (rowEnd >= 0 && Bits.get(block.rowEnds(), rowEnd))) {
        return true;
      }
      if (block.bytes()[at - 1] != ' ') {
        return false;
      }
    }
    return true;
  }

  private static void unmark(Block block, int from, int to) {
    Bits.clearRange(block.fieldEnds(), from, to);
    Bits.clearRange(block.rowEnds(), from, to);
  }
}
