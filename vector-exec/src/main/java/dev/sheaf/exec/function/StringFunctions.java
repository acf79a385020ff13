package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Functions that measure or build strings.
final class StringFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String SPACED = "VARCHAR, BIGINT -> VARCHAR";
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

  @Scalar(name = "lpad", type = SPACED)
  static @Nullable TextBuilder leftPad(Text text, long length, Invocation call) {
    return length < 0
        ? null
        : spaces(call.builder(), length - text.characters()).append(text, 0, text.skip(0, length));
  }

  @Scalar(name = "rpad", type = SPACED)
  static @Nullable TextBuilder rightPad(Text text, long length, Invocation call) {
    return length < 0
        ? null
        : spaces(call.builder().append(text, 0, text.skip(0, length)), length - text.characters());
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
    int found = part.length() == 0 ? -1 : SearchFunctions.find(text, part, 0, call);
    for (; found >= 0; found = SearchFunctions.find(text, part, from, call)) {
      out.append(text, from, found).append(replacement);
      from = found + part.length();
    }
    return out.append(text, from, text.length());
  }

  @Scalar(name = "repeat", type = "VARCHAR, BIGINT -> VARCHAR", doc = "The text `count` times.")
  static TextBuilder repeat(Text text, long count, Invocation call) {
    return appendTimes(call.builder(), text, count);
  }

  @Scalar(
      name = "bit_length",
      type = {"VARCHAR -> BIGINT", "VARBINARY -> BIGINT"},
      doc = "The number of bits.")
  static long bitLength(Text text) {
    return 8L * text.length();
  }

  @Scalar(name = "space", type = "BIGINT -> VARCHAR", doc = "So many spaces.")
  static TextBuilder space(long count, Invocation call) {
    return spaces(call.builder(), count);
  }

  @Scalar(
      name = {"overlay", "insert"},
      type = "VARCHAR, BIGINT, BIGINT, VARCHAR -> VARCHAR",
      doc =
          "Replaces `count` characters from `position`, or all the rest if `count` is negative. Unchanged if there is no such position.")
  static TextBuilder overlay(
      Text text, long position, long count, Text replacement, Invocation call) {
    int start = position < 1 ? text.length() : text.skip(0, position - 1);
    return start == text.length()
        ? call.builder().append(text)
        : splice(text, start, count < 0 ? Long.MAX_VALUE : count, replacement, call);
  }

  @Scalar(
      name = "sub_replace",
      type = "VARCHAR, VARCHAR, BIGINT -> VARCHAR",
      doc =
          "Replaces `count` characters, or as many as the replacement has, after the first `offset`. NULL if there is no such place.")
  static @Nullable TextBuilder replaceAt(
      Text text, Text replacement, long offset, Invocation call) {
    return replaceAt(text, replacement, offset, replacement.characters(), call);
  }

  @Scalar(name = "sub_replace", type = "VARCHAR, VARCHAR, BIGINT, BIGINT -> VARCHAR")
  static @Nullable TextBuilder replaceAt(
      Text text, Text replacement, long offset, long count, Invocation call) {
    int start = text.skip(0, offset);
    return offset < 0 || count < 0 || start == text.length()
        ? null
        : splice(text, start, count, replacement, call);
  }

  @Scalar(
      name = "append_trailing_char_if_absent",
      type = "VARCHAR, VARCHAR -> VARCHAR",
      doc = "Makes a text that is not empty end with `last`. NULL unless that is one character.")
  static @Nullable TextBuilder endWith(Text text, Text last, Invocation call) {
    TextBuilder out = call.builder().append(text);
    boolean absent = text.length() > 0 && !SearchFunctions.endsWith(text, last);
    return last.characters() != 1 ? null : absent ? out.append(last) : out;
  }

  @Scalar(
      name = "quote",
      type = UNARY,
      doc = "The text as a SQL literal, with a backslash before each `'` and backslash.")
  static TextBuilder quote(Text text, Invocation call) {
    TextBuilder out = call.builder().append('\'');
    for (int at = 0; at < text.length(); at++) {
      byte next = text.byteAt(at);
      (next == '\'' || next == '\\' ? out.append('\\') : out).append(next);
    }
    return out.append('\'');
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
    int start = out.length();
    int end = start + (int) Math.min(times * text.length(), TextBuilder.MAX_BYTES + 1L);
    out.reserve(end - start).append(text, 0, times == 0 ? 0 : text.length());
    while (out.length() < end) {
      out.append(out.bytes(), start, start + Math.min(out.length() - start, end - out.length()));
    }
    return out;
  }

  private static TextBuilder spaces(TextBuilder out, long count) {
    int start = out.extend(Math.max(count, 0));
    Arrays.fill(out.bytes(), start, out.length(), (byte) ' ');
    return out;
  }

  private static TextBuilder splice(
      Text text, int start, long count, Text replacement, Invocation call) {
    return call.builder()
        .append(text, 0, start)
        .append(replacement)
        .append(text, text.skip(start, count), text.length());
  }
}
