package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Functions that measure or build strings.
final class StringFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String PAD = "VARCHAR, BIGINT, VARCHAR -> VARCHAR";

  private StringFunctions() {}

  @Scalar(
      name = {"length", "octet_length"},
      type = {"VARCHAR -> INT", "VARBINARY -> INT"},
      doc = "The number of bytes.")
  static long length(Text text) {
    return text.length();
  }

  @Scalar(
      name = {"char_length", "character_length"},
      type = "VARCHAR -> INT",
      doc = "The number of characters.")
  static long charLength(Text text) {
    return text.characters();
  }

  @Scalar(name = "ascii", type = "VARCHAR -> INT", doc = "The first byte, or 0 if there is none.")
  static long ascii(Text text) {
    return text.length() == 0 ? 0 : text.byteAt(0) & 0xFF;
  }

  @Scalar(
      name = {"lower", "lcase"},
      type = UNARY,
      doc = "Each letter in lower case.")
  static TextBuilder lower(Text text, Invocation call) {
    return changeCase(text, 'A', Character::toLowerCase, call.builder());
  }

  @Scalar(
      name = {"upper", "ucase"},
      type = UNARY,
      doc = "Each letter in upper case.")
  static TextBuilder upper(Text text, Invocation call) {
    return changeCase(text, 'a', Character::toUpperCase, call.builder());
  }

  @Scalar(
      name = "concat",
      type = "VARCHAR... -> VARCHAR",
      doc = "Joins the arguments, as `||` does. NULL if any is NULL.")
  static TextBuilder concat(Invocation call) {
    TextBuilder out = call.builder();
    for (int i = 0; i < call.argumentCount(); i++) {
      out.append(call.text(i));
    }
    return out;
  }

  @Scalar(
      name = "concat_ws",
      type = "VARCHAR, VARCHAR... -> VARCHAR",
      strict = false,
      doc = "Joins the arguments that are not NULL, with a separator between them.")
  static @Nullable TextBuilder concatWithSeparator(Text separator, Invocation call) {
    TextBuilder out = call.builder();
    boolean first = true;
    for (int i = 1; i < call.argumentCount(); i++) {
      if (!call.isNull(i)) {
        out.append(separator, 0, first ? 0 : separator.length()).append(call.text(i));
        first = false;
      }
    }
    return call.isNull(0) ? null : out;
  }

  @Scalar(
      name = "lpad",
      type = PAD,
      doc = "Pads on the left, or cuts on the right, to `length` characters.")
  static @Nullable TextBuilder leftPad(Text text, long length, Text padding, Invocation call) {
    if (length < 0) {
      return null;
    }
    return pad(call.builder(), padding, length - text.characters())
        .append(text, 0, text.skip(0, length));
  }

  @Scalar(name = "rpad", type = PAD, doc = "Pads or cuts on the right, to `length` characters.")
  static @Nullable TextBuilder rightPad(Text text, long length, Text padding, Invocation call) {
    if (length < 0) {
      return null;
    }
    TextBuilder out = call.builder().append(text, 0, text.skip(0, length));
    return pad(out, padding, length - text.characters());
  }

  @Scalar(
      name = "replace",
      type = "VARCHAR, VARCHAR, VARCHAR -> VARCHAR",
      doc = "Replaces every occurrence of `part`.")
  static TextBuilder replace(Text text, Text part, Text replacement, Invocation call) {
    TextBuilder out = call.builder();
    int from = 0;
    int found = part.length() == 0 ? -1 : call.indexOf(text, part, 0);
    for (; found >= 0; found = call.indexOf(text, part, from)) {
      out.append(text, from, found).append(replacement);
      from = found + part.length();
    }
    return out.append(text, from, text.length());
  }

  @Scalar(name = "reverse", type = UNARY, doc = "The characters in reverse order.")
  static TextBuilder reverse(Text text, Invocation call) {
    TextBuilder out = call.builder();
    for (int end = text.length(); end > 0; ) {
      int start = text.skipBack(end, 1);
      out.append(text, start, end);
      end = start;
    }
    return out;
  }

  @Scalar(name = "repeat", type = "VARCHAR, BIGINT -> VARCHAR", doc = "The text `count` times.")
  static TextBuilder repeat(Text text, long count, Invocation call) {
    return appendTimes(call.builder(), text, count);
  }

  private static TextBuilder pad(TextBuilder out, Text padding, long characters) {
    int each = padding.characters();
    if (each == 0 || characters <= 0) {
      return out;
    }
    return appendTimes(out, padding, characters / each)
        .append(padding, 0, padding.skip(0, characters % each));
  }

  private static TextBuilder appendTimes(TextBuilder out, Text text, long count) {
    long times = text.length() == 0 ? 0 : Math.clamp(count, 0, Integer.MAX_VALUE);
    out.reserve(times * text.length());
    for (long i = 0; i < times; i++) {
      out.append(text);
    }
    return out;
  }

  private static TextBuilder changeCase(
      Text text, char firstToChange, IntUnaryOperator change, TextBuilder out) {
    if (!text.isAscii()) {
      for (int at = 0, next; at < text.length(); at = next) {
        next = text.skip(at, 1);
        out.appendCodePoint(change.applyAsInt(text.codePoint(at, next)));
      }
      return out;
    }
    byte[] bytes = out.append(text).bytes();
    for (int at = 0; at < text.length(); at++) {
      int letter = bytes[at] - firstToChange;
      bytes[at] = (byte) (bytes[at] ^ (~(letter | (25 - letter)) >> 31 & 0x20));
    }
    return out;
  }
}
