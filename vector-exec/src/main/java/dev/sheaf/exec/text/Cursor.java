package dev.sheaf.exec.text;

import dev.sheaf.exec.value.Int128;
import java.util.Objects;

/// A position in some bytes that are being parsed.
public final class Cursor {
  private byte[] bytes = new byte[0];
  private int at;
  private int end;

  /// Starts on the bytes from `from` up to `to`, without the white space around them.
  public void reset(byte[] source, int from, int to) {
    Objects.checkFromToIndex(from, to, source.length);
    bytes = source;
    at = from;
    end = to;
    skipSpace();
    while (end > at && isSpace(bytes[end - 1])) {
      end--;
    }
  }

  public boolean atEnd() {
    return at == end;
  }

  public int position() {
    return at;
  }

  public void skipSpace() {
    while (at < end && isSpace(bytes[at])) {
      at++;
    }
  }

  /// Moves past this byte if it comes next.
  public boolean take(int expected) {
    boolean found = at < end && bytes[at] == (byte) expected;
    at += found ? 1 : 0;
    return found;
  }

  /// Moves past these ASCII letters, in either case, if they come next.
  public boolean takeWord(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      if (at + i == end || (bytes[at + i] | 0x20) != (letters.charAt(i) | 0x20)) {
        return false;
      }
    }
    at += letters.length();
    return true;
  }

  /// The next digit, or -1 if something else comes next.
  public int takeDigit() {
    return at < end && bytes[at] >= '0' && bytes[at] <= '9' ? bytes[at++] - '0' : -1;
  }

  /// Appends the next digits to a number that is not negative, for as long as it is sure to fit.
  long takeDigitsAfter(long number) {
    long value = number;
    int next = at;
    for (; next < end && value >>> 59 == 0 && (char) (bytes[next] - '0') <= 9; next++) {
      value = 10 * value + (bytes[next] - '0');
    }
    at = next;
    return value;
  }

  /// The number in the next digits, of which it reads at most nine, or -1 if there are too few.
  public int takeNumber(int fewestDigits, int mostDigits) {
    int value = 0;
    for (int digits = 0; digits < mostDigits; digits++) {
      int digit = takeDigit();
      if (digit < 0) {
        return digits < fewestDigits ? -1 : value;
      }
      value = 10 * value + digit;
    }
    return value;
  }

  /// The microseconds in the digits after a point, or -1 if there are none or they are finer.
  public int takeMicros() {
    int from = at;
    int micros = takeNumber(1, 6);
    micros *= (int) Int128.powerOfTen(6 - (at - from));
    for (int digit = takeDigit(); digit >= 0; digit = takeDigit()) {
      micros = digit == 0 ? micros : -1;
    }
    return Math.max(micros, -1);
  }

  byte[] bytes() {
    return bytes;
  }

  public static boolean isSpace(byte character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }
}
