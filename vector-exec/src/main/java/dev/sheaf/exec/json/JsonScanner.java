package dev.sheaf.exec.json;

import com.google.common.base.Utf8;
import dev.sheaf.exec.text.TextBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The tokens of RFC 8259. A method that returns false has found something else.
final class JsonScanner {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int END = -1;

  private byte[] bytes = new byte[0];
  private int at;
  private int end;
  private int escapes;

  void reset(byte[] source, int from, int to) {
    Objects.checkFromToIndex(from, to, source.length);
    bytes = source;
    at = from;
    end = to;
  }

  /// Moves past white space, and returns the next byte.
  int peek() {
    int next = current();
    while (next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t')) {
      at++;
      next = current();
    }
    return next;
  }

  int position() {
    return at;
  }

  /// How many escapes it has ever passed.
  int escapes() {
    return escapes;
  }

  boolean isAtEnd() {
    return peek() == END;
  }

  boolean take(char expected) {
    boolean found = peek() == expected;
    at += found ? 1 : 0;
    return found;
  }

  boolean word(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      if (!skip(letters.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  /// Appends a number as it is written.
  boolean number(@Nullable TextBuilder out) {
    int from = at;
    var _ = skip('-');
    if (!(skip('0') || digits()) || (skip('.') && !digits())) {
      return false;
    }
    if (skip('e') || skip('E')) {
      var _ = skip('+') || skip('-');
      if (!digits()) {
        return false;
      }
    }
    if (out != null) {
      out.append(bytes, from, at);
    }
    return true;
  }

  /// Appends the characters of a string whose opening quote has been taken.
  boolean string(@Nullable TextBuilder out) {
    while (true) {
      int from = at;
      skipPlainAscii();
      int stop = current();
      if (stop >= 0x80 && !skipMultibyte()) {
        return false;
      }
      if (out != null) {
        out.append(bytes, from, at);
      }
      if (stop == '"') {
        at++;
        return true;
      }
      if (skip('\\') ? !escape(out) : current() < ' ') {
        return false;
      }
    }
  }

  private int current() {
    return at < end ? bytes[at] & 0xFF : END;
  }

  /// Moves past these bytes if they come next.
  boolean skip(byte[] expected) {
    int length = expected.length;
    if (length > end - at) {
      return false;
    }
    boolean found;
    if (length < Long.BYTES || length > 2 * Long.BYTES) {
      found = Arrays.equals(bytes, at, at + length, expected, 0, length);
    } else {
      int last = length - Long.BYTES;
      found =
          (long) WORDS.get(bytes, at) == (long) WORDS.get(expected, 0)
              && (long) WORDS.get(bytes, at + last) == (long) WORDS.get(expected, last);
    }
    at += found ? length : 0;
    return found;
  }

  private boolean skip(char expected) {
    if (current() != expected) {
      return false;
    }
    at++;
    return true;
  }

  private boolean digits() {
    int from = at;
    int next = from;
    while (next < end && (char) (bytes[next] - '0') <= 9) {
      next++;
    }
    at = next;
    return next > from;
  }

  /// Stops at a quote, a backslash, a control character or a byte that is not ASCII.
  private void skipPlainAscii() {
    byte[] text = bytes;
    int next = at;
    for (int last = Math.min(end - 1, text.length - Long.BYTES); next <= last; next += Long.BYTES) {
      long word = (long) WORDS.get(text, next);
      // A borrow can only mark bytes after one that is rightly marked.
      long stops =
          (word
                  | (word - ' ' * ONES)
                  | ((word ^ ('"' * ONES)) - ONES)
                  | ((word ^ ('\\' * ONES)) - ONES))
              & HIGH_BITS;
      if (stops != 0) {
        at = Math.min(end, next + (Long.numberOfTrailingZeros(stops) >>> 3));
        return;
      }
    }
    at = Math.min(next, end);
    while (at < end && text[at] >= ' ' && text[at] != '"' && text[at] != '\\') {
      at++;
    }
  }

  private boolean skipMultibyte() {
    int from = at;
    while (current() >= 0x80) {
      at++;
    }
    return Utf8.isWellFormed(bytes, from, at - from);
  }

  private boolean escape(@Nullable TextBuilder out) {
    escapes++;
    int simple = "\"\\/bfnrt".indexOf(current());
    at += simple < 0 ? 0 : 1;
    int codePoint = simple < 0 ? codePoint() : "\"\\/\b\f\n\r\t".charAt(simple);
    if (codePoint >= 0 && out != null) {
      out.appendCodePoint(codePoint);
    }
    return codePoint >= 0;
  }

  /// Negative for a malformed escape, or half of a surrogate pair.
  private int codePoint() {
    int first = codeUnit();
    if (first < 0 || !Character.isSurrogate((char) first)) {
      return first;
    }
    int second = skip('\\') ? codeUnit() : -1;
    return second >= 0 && Character.isSurrogatePair((char) first, (char) second)
        ? Character.toCodePoint((char) first, (char) second)
        : -1;
  }

  private int codeUnit() {
    if (!skip('u')) {
      return -1;
    }
    int unit = 0;
    for (int digits = 0; digits < 4; digits++, at++) {
      if (!HexFormat.isHexDigit(current())) {
        return -1;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(current());
    }
    return unit;
  }
}
