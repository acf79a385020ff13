package dev.sheaf.exec.text;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/// A reusable run of bytes that grows by appending.
public final class TextBuilder {
  /// The longest string that an expression may build.
  public static final int MAX_BYTES = 16 << 20;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /// Up to so many bytes are copied as two words, which costs less than a call.
  private static final int TWO_WORDS = 2 * Long.BYTES;

  private static final long EIGHT_DIGITS = 100_000_000;

  private byte[] bytes = new byte[64];
  private int length;

  /// The array whose first [#length] bytes are the contents.
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public TextBuilder clear() {
    length = 0;
    return this;
  }

  /// Makes room for more bytes, or refuses if the string would be too long.
  public TextBuilder reserve(long more) {
    if (more > bytes.length - length) {
      if (more > MAX_BYTES - length) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED,
            "An expression may not build a string longer than " + (MAX_BYTES >> 20) + " MiB");
      }
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, length + (int) more, MAX_BYTES));
    }
    return this;
  }

  /// Appends undefined bytes, to be written through [#bytes], and returns the offset of the first.
  public int extend(long more) {
    reserve(more);
    length += (int) more;
    return length - (int) more;
  }

  /// Keeps the first bytes only.
  public TextBuilder truncate(int kept) {
    length = Objects.checkIndex(kept, length + 1);
    return this;
  }

  /// Appends one byte, such as an ASCII character.
  public TextBuilder append(int oneByte) {
    reserve(1);
    bytes[length++] = (byte) oneByte;
    return this;
  }

  public TextBuilder appendCodePoint(int codePoint) {
    if (codePoint < 0x80) {
      return append(codePoint);
    }
    int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    append((0xFF80 >> following) | (codePoint >> (6 * following)));
    for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
      append(0x80 | ((codePoint >> shift) & 0x3F));
    }
    return this;
  }

  public TextBuilder append(Text text) {
    return append(text, 0, text.length());
  }

  public TextBuilder append(Text text, int from, int to) {
    Objects.checkFromToIndex(from, to, text.length());
    reserve(to - from);
    if (to - from <= TWO_WORDS && bytes.length - length >= TWO_WORDS) {
      // The second word is read only if the text reaches it.
      long source = text.address() + from;
      WORDS.set(bytes, length, Memory.getLong(source));
      WORDS.set(
          bytes, length + Long.BYTES, Memory.getLong(source + Math.min(to - from, Long.BYTES)));
    } else {
      Memory.copy(text.address() + from, bytes, length, to - from);
    }
    length += to - from;
    return this;
  }

  public TextBuilder append(byte[] source, int from, int to) {
    reserve(to - from);
    if (to - from <= TWO_WORDS
        && source.length - from >= TWO_WORDS
        && bytes.length - length >= TWO_WORDS) {
      long second = (long) WORDS.get(source, from + Long.BYTES);
      WORDS.set(bytes, length, (long) WORDS.get(source, from));
      WORDS.set(bytes, length + Long.BYTES, second);
    } else {
      System.arraycopy(source, from, bytes, length, to - from);
    }
    length += to - from;
    return this;
  }

  public TextBuilder append(String text) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    return append(encoded, 0, encoded.length);
  }

  /// Appends a number that is not negative, with zeros in front to make up `width` digits.
  public TextBuilder appendDigits(long value, int width) {
    if (value >= EIGHT_DIGITS || width > Long.BYTES) {
      return appendDigits(value / EIGHT_DIGITS, width - Long.BYTES)
          .appendDigits(value % EIGHT_DIGITS, Long.BYTES);
    }
    long word = value < 100 ? ((value / 10) | (value % 10) << 8) << 48 : eightDigits(value);
    int count = Math.max(Math.max(width, 1), Long.BYTES - (Long.numberOfTrailingZeros(word) >>> 3));
    reserve(Long.BYTES);
    WORDS.set(bytes, length, (word | 0x3030303030303030L) >>> (-8 * count));
    length += count;
    return this;
  }

  /// A digit in each byte, the first in the lowest: halves, quarters and eighths are split at once.
  private static long eightDigits(long value) {
    long halves = (value / 10_000) | (value % 10_000) << 32;
    long hundreds = ((halves * 10_486) >>> 20) & 0x7F_0000_007FL;
    long quarters = hundreds | (halves - 100 * hundreds) << 16;
    long tens = ((quarters * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return tens | (quarters - 10 * tens) << 8;
  }

  /// Inserts one byte before the last `tail` bytes.
  TextBuilder insertBeforeLast(int tail, int oneByte) {
    append(oneByte);
    System.arraycopy(bytes, length - 1 - tail, bytes, length - tail, tail);
    bytes[length - 1 - tail] = (byte) oneByte;
    return this;
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }
}
