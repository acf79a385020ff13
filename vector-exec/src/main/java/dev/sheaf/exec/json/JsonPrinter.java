package dev.sheaf.exec.json;

import dev.sheaf.exec.text.TextBuilder;
import java.util.Arrays;

/// Writes the text form of JSON values, such as `{"a": [1, "b"]}`.
public final class JsonPrinter {
  private static final String SHORT_ESCAPES = "\b\t\n\f\r\"\\";
  private static final String ESCAPE_LETTERS = "btnfr\"\\";

  private JsonPrinter() {}

  public static TextBuilder print(JsonValue value, TextBuilder out) {
    return print(value, -1, out);
  }

  /// Puts each element and member on a line of its own.
  public static TextBuilder printIndented(JsonValue value, TextBuilder out) {
    return print(value, 0, out);
  }

  /// Like [#print], but a string is just its characters.
  public static TextBuilder printUnquoted(JsonValue value, TextBuilder out) {
    return value.kind() == JsonKind.STRING ? value.appendContent(out) : print(value, out);
  }

  /// Escapes the bytes from `start` on, which follow an opening quote, and adds the closing one.
  public static TextBuilder closeString(int start, TextBuilder out) {
    int end = out.length();
    int growth = 0;
    byte[] bytes = out.bytes();
    for (int at = start; at < end; at++) {
      if (needsEscape(bytes[at])) {
        growth += SHORT_ESCAPES.indexOf(bytes[at]) >= 0 ? 1 : 5;
      }
    }
    if (growth > 0) {
      out.extend(growth);
      escapeBackwards(out.bytes(), end, end + growth);
    }
    return out.append('"');
  }

  /// @param level the depth of the indentation, or -1 for none
  private static TextBuilder print(JsonValue value, int level, TextBuilder out) {
    return switch (value.kind()) {
      case NULL -> out.append('n').append('u').append('l').append('l');
      case FALSE -> out.append('f').append('a').append('l').append('s').append('e');
      case TRUE -> out.append('t').append('r').append('u').append('e');
      case NUMBER -> value.appendContent(out);
      case STRING -> closeString(out.append('"').length(), value.appendContent(out));
      case ARRAY -> printChildren(value, level, out.append('[')).append(']');
      case OBJECT -> printChildren(value, level, out.append('{')).append('}');
    };
  }

  private static TextBuilder printChildren(JsonValue container, int level, TextBuilder out) {
    int inner = level < 0 ? level : level + 1;
    for (int i = 0; i < container.size(); i++) {
      if (i > 0) {
        out.append(',');
      }
      if (level >= 0) {
        startLine(inner, out);
      } else if (i > 0) {
        out.append(' ');
      }
      if (container.kind() == JsonKind.OBJECT) {
        closeString(out.append('"').length(), container.appendKey(i, out)).append(':').append(' ');
      }
      print(container.child(i), inner, out);
    }
    return level >= 0 && container.size() > 0 ? startLine(level, out) : out;
  }

  private static TextBuilder startLine(int level, TextBuilder out) {
    int at = out.append('\n').extend(2L * level);
    Arrays.fill(out.bytes(), at, out.length(), (byte) ' ');
    return out;
  }

  private static void escapeBackwards(byte[] bytes, int oldEnd, int newEnd) {
    for (int from = oldEnd, to = newEnd; from < to; ) {
      byte next = bytes[--from];
      if (!needsEscape(next)) {
        bytes[--to] = next;
        continue;
      }
      int letter = SHORT_ESCAPES.indexOf(next);
      for (int shift = 0; letter < 0 && shift < 16; shift += 4) {
        bytes[--to] = (byte) Character.forDigit(next >> shift & 15, 16);
      }
      bytes[--to] = (byte) (letter < 0 ? 'u' : ESCAPE_LETTERS.charAt(letter));
      bytes[--to] = '\\';
    }
  }

  private static boolean needsEscape(byte character) {
    return (character & 0xFF) < ' ' || character == '"' || character == '\\';
  }
}
