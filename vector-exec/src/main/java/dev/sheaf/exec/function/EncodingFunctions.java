package dev.sheaf.exec.function;

import com.google.common.base.Utf8;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/// Bytes as text, and back. Text that does not decode, or not to the UTF-8 that a VARCHAR must be,
/// is an error.
final class EncodingFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String OF_BYTES = "VARBINARY -> VARCHAR";
  private static final String TO_BYTES = "VARCHAR -> VARBINARY";

  private static final boolean[] UNRESERVED = new boolean[256];

  static {
    for (int each = 0; each < 128; each++) {
      UNRESERVED[each] = Character.isLetterOrDigit(each) || "-._~".indexOf(each) >= 0;
    }
  }

  private EncodingFunctions() {}

  enum BinaryFormat {
    HEX,
    ENCODE64,
    UTF8;

    static BinaryFormat compile(String name) {
      return Choices.named(name, values(), "a format of bytes");
    }
  }

  @Scalar(
      name = "hex",
      type = "BIGINT -> VARCHAR",
      doc = "A number, or a string's bytes, in hexadecimal.")
  static TextBuilder hex(long x, Invocation call) {
    int digits = 16 - Long.numberOfLeadingZeros(x | 1) / 4;
    long aligned = x << (Long.SIZE - 4 * digits);
    TextBuilder out = Words.appendHex(call.builder(), (int) (aligned >>> 32), 'A');
    return Words.appendHex(out, (int) aligned, 'A').truncate(digits);
  }

  @Scalar(
      name = "hex",
      type = {UNARY, OF_BYTES})
  static TextBuilder hex(Text x, Invocation call) {
    TextBuilder out = call.builder();
    for (int at = 0; at < x.length(); at += Integer.BYTES) {
      Words.appendHex(out, Integer.reverseBytes(Memory.getInt(x.address() + at)), 'A');
    }
    return out.truncate(2 * x.length());
  }

  @Scalar(
      name = {"unhex", "hex_decode_string"},
      type = UNARY,
      doc = "The text whose UTF-8 bytes the digits spell.")
  static @Nullable TextBuilder unhex(Text digits, Invocation call) {
    return requireText(hexDecode(digits, call), call);
  }

  @Scalar(
      name = {"hex_decode_binary", "from_hex"},
      type = TO_BYTES,
      doc = "The bytes that the digits spell.")
  static @Nullable TextBuilder hexDecode(Text digits, Invocation call) {
    TextBuilder out = call.builder();
    out.extend(digits.length() / 2);
    byte[] bytes = out.bytes();
    int all = -(digits.length() % 2);
    for (int at = 0; at < out.length(); at++) {
      int decoded = hexPair(digits, 2 * at);
      bytes[at] = (byte) decoded;
      all |= decoded;
    }
    return all < 0 ? call.failText() : out;
  }

  @Scalar(
      name = "to_base64",
      type = {UNARY, OF_BYTES},
      doc = "The bytes in Base64.")
  static TextBuilder toBase64(Text x, Invocation call) {
    TextBuilder out = call.builder();
    out.extend((x.length() + 2L) / 3 * 4);
    Base64.getEncoder().encode(x.toArray(), out.bytes());
    return out;
  }

  @Scalar(
      name = {"from_base64", "base64_decode_string"},
      type = UNARY,
      doc = "The text whose UTF-8 bytes the Base64 spells.")
  static @Nullable TextBuilder fromBase64(Text base64, Invocation call) {
    return requireText(base64Decode(base64, call), call);
  }

  @Scalar(
      name = {"base64_decode_binary", "from_base64_binary"},
      type = TO_BYTES,
      doc = "The bytes that the Base64 spells.")
  static @Nullable TextBuilder base64Decode(Text base64, Invocation call) {
    TextBuilder out = call.builder();
    out.extend(base64.length());
    try {
      return out.truncate(Base64.getDecoder().decode(base64.toArray(), out.bytes()));
    } catch (IllegalArgumentException _) {
      return call.failText();
    }
  }

  @Scalar(
      name = "to_binary",
      type = {TO_BYTES, "VARCHAR, VARCHAR -> VARBINARY"},
      doc =
          "The bytes that a text spells in a format: `hex`, which is the default, `encode64` or `utf8`.")
  static @Nullable Text toBinary(Text text, Invocation call) {
    return switch (format(call)) {
      case HEX -> call.asResult(hexDecode(text, call), text);
      case ENCODE64 -> call.asResult(base64Decode(text, call), text);
      case UTF8 -> text;
    };
  }

  @Scalar(
      name = "from_binary",
      type = {OF_BYTES, "VARBINARY, VARCHAR -> VARCHAR"},
      doc = "The reverse of `to_binary`.")
  static @Nullable Text fromBinary(Text bytes, Invocation call) {
    return switch (format(call)) {
      case HEX -> call.asResult(hex(bytes, call), bytes);
      case ENCODE64 -> call.asResult(toBase64(bytes, call), bytes);
      case UTF8 ->
          bytes.isAscii()
              ? bytes
              : call.asResult(requireText(call.builder().append(bytes), call), bytes);
    };
  }

  @Scalar(
      name = "url_encode",
      type = UNARY,
      doc = "Writes each byte but letters, digits and `-._~` as `%` and two digits.")
  static TextBuilder urlEncode(Text text, Invocation call) {
    TextBuilder out = call.builder();
    for (int at = 0; at < text.length(); at++) {
      int next = text.byteAt(at) & 0xFF;
      if (UNRESERVED[next]) {
        out.append(next);
      } else {
        Words.append(out, Words.hexDigits(next << 24, 'A') << 8 | '%', 3);
      }
    }
    return out;
  }

  @Scalar(
      name = "url_decode",
      type = UNARY,
      doc = "The reverse of `url_encode`. A `+` becomes a space.")
  static @Nullable TextBuilder urlDecode(Text text, Invocation call) {
    TextBuilder out = call.builder().append(text);
    byte[] bytes = out.bytes();
    int length = 0;
    for (int at = 0; at < text.length(); at++) {
      int next = bytes[at] == '+' ? ' ' : bytes[at];
      if (next == '%') {
        next = at + 2 < text.length() ? hexPair(text, at + 1) : -1;
        if (next < 0) {
          return call.failText();
        }
        at += 2;
      }
      bytes[length++] = (byte) next;
    }
    return length == text.length() ? out : requireText(out.truncate(length), call);
  }

  @Scalar(
      name = "char",
      type = "BIGINT... -> VARCHAR",
      strict = false,
      doc =
          "The text whose UTF-8 bytes the numbers are, each of one to four bytes. NULLs are skipped.")
  static @Nullable TextBuilder fromBytes(Invocation call) {
    TextBuilder out = call.builder();
    boolean any = false;
    for (int i = 0; i < call.argumentCount(); i++) {
      if (!call.isNull(i)) {
        long number = call.integer(i);
        if (number >>> Integer.SIZE != 0) {
          return call.failText();
        }
        int zeros = Long.numberOfLeadingZeros(number | 1) / 8;
        Words.append(out, Long.reverseBytes(number << (8 * zeros)), Long.BYTES - zeros);
        any = true;
      }
    }
    return any ? requireText(out, call) : null;
  }

  @Scalar(name = "chr", type = "BIGINT -> VARCHAR", doc = "The character with this Unicode number.")
  static @Nullable TextBuilder fromCodePoint(long number, Invocation call) {
    boolean isSurrogate = number >= Character.MIN_SURROGATE && number <= Character.MAX_SURROGATE;
    return number < 0 || number > Character.MAX_CODE_POINT || isSurrogate
        ? call.failText()
        : call.builder().appendCodePoint((int) number);
  }

  @Scalar(
      name = "unicode",
      type = "VARCHAR -> INT",
      doc = "The Unicode number of the first character, or 0 if there is none.")
  static long codePoint(Text text) {
    return text.length() == 0 ? 0 : text.codePoint(0, LetterFunctions.after(text, 0));
  }

  /// The byte that two digits spell, or a negative number.
  private static int hexPair(Text digits, int at) {
    int high = digits.byteAt(at);
    int low = digits.byteAt(at + 1);
    return HexFormat.isHexDigit(high) && HexFormat.isHexDigit(low)
        ? HexFormat.fromHexDigit(high) << 4 | HexFormat.fromHexDigit(low)
        : -1;
  }

  private static BinaryFormat format(Invocation call) {
    return call.argumentCount() > 1 ? call.compiled(1, BinaryFormat.class) : BinaryFormat.HEX;
  }

  private static @Nullable TextBuilder requireText(@Nullable TextBuilder bytes, Invocation call) {
    return bytes == null || Utf8.isWellFormed(bytes.bytes(), 0, bytes.length())
        ? bytes
        : call.failText();
  }
}
