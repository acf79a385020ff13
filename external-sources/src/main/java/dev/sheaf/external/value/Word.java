package dev.sheaf.external.value;

import com.google.common.base.Ascii;
import dev.sheaf.exec.text.Cursor;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The words that may stand where a value should, in any letter case.
enum Word {
  MISSING("", "na", "n/a", "#n/a", "#na", "<na>", "nat", "null", "(null)", "none", "\\n", "-"),
  TRUE("true"),
  FALSE("false"),
  YES("yes"),
  NO("no"),
  Y("y"),
  N("n"),
  T("t"),
  F("f"),
  NAN("nan"),
  INFINITY("inf", "-inf", "+inf", "infinity", "-infinity", "+infinity"),
  TOTAL("total", "totals", "total:", "grand total", "sum");

  private static final int LONGEST = 16;
  private static final Word[] ALL = values();

  @SuppressWarnings("ImmutableEnumChecker")
  private final byte[][] spellings;

  Word(String... spellings) {
    this.spellings =
        Arrays.stream(spellings)
            .map(text -> text.getBytes(StandardCharsets.US_ASCII))
            .toArray(byte[][]::new);
  }

  static @Nullable Word of(byte[] bytes, int start, int length) {
    int from = start;
    int to = start + length;
    while (from < to && Cursor.isSpace(bytes[from])) {
      from++;
    }
    while (from < to && Cursor.isSpace(bytes[to - 1])) {
      to--;
    }
    if (to - from > LONGEST || (from < to && (char) (bytes[to - 1] - '0') <= 9)) {
      return null;
    }
    for (Word word : ALL) {
      for (byte[] spelling : word.spellings) {
        if (spelling.length == to - from && isAt(spelling, bytes, from)) {
          return word;
        }
      }
    }
    return null;
  }

  /// 1 or 0 for a boolean, and otherwise -1.
  int truth() {
    return switch (this) {
      case TRUE, YES, Y, T -> 1;
      case FALSE, NO, N, F -> 0;
      default -> -1;
    };
  }

  private static boolean isAt(byte[] spelling, byte[] bytes, int from) {
    for (int i = 0; i < spelling.length; i++) {
      if (Ascii.toLowerCase((char) bytes[from + i]) != spelling[i]) {
        return false;
      }
    }
    return true;
  }
}
