package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.vector.Views;

/// Functions that find or cut out a part of a string. Positions count characters from 1.
final class SubstringFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String COUNTED = "VARCHAR, BIGINT -> VARCHAR";
  private static final String TRIM = "VARCHAR, VARCHAR -> VARCHAR";
  private static final String FIND = "VARCHAR, VARCHAR -> INT";
  private static final String TEST = "VARCHAR, VARCHAR -> BOOLEAN";

  private SubstringFunctions() {}

  @Scalar(
      name = {"substr", "substring"},
      type = COUNTED,
      doc = "The characters from `position`, which counts from the end if it is negative.")
  static Text substring(Text text, long position) {
    int start =
        position > 0
            ? text.skip(0, position - 1)
            : text.skipBack(text.length(), -Math.max(position, Integer.MIN_VALUE));
    return text.keep(start < 0 ? text.length() : start, text.length());
  }

  @Scalar(name = "substr", type = "VARCHAR, BIGINT, BIGINT -> VARCHAR")
  static Text substring(Text text, long position, long count) {
    return left(substring(text, position), count);
  }

  @Scalar(
      name = {"left", "strleft"},
      type = COUNTED,
      doc = "The first characters.")
  static Text left(Text text, long count) {
    return text.keep(0, text.skip(0, count));
  }

  @Scalar(
      name = {"right", "strright"},
      type = COUNTED,
      doc = "The last characters.")
  static Text right(Text text, long count) {
    return text.keep(Math.max(0, text.skipBack(text.length(), count)), text.length());
  }

  @Scalar(
      name = "trim",
      type = UNARY,
      doc = "Removes spaces, or any of `characters`, from both ends.")
  static Text trim(Text text) {
    return leftTrim(rightTrim(text));
  }

  @Scalar(name = "trim", type = TRIM)
  static Text trim(Text text, Text characters) {
    return leftTrim(rightTrim(text, characters), characters);
  }

  @Scalar(name = "ltrim", type = UNARY, doc = "Like `trim`, at the start only.")
  static Text leftTrim(Text text) {
    int start = 0;
    while (start < text.length() && text.byteAt(start) == ' ') {
      start++;
    }
    return text.keep(start, text.length());
  }

  @Scalar(name = "ltrim", type = TRIM)
  static Text leftTrim(Text text, Text characters) {
    int start = 0;
    while (start < text.length() && isAmong(text, start, characters)) {
      start = text.skip(start, 1);
    }
    return text.keep(start, text.length());
  }

  @Scalar(name = "rtrim", type = UNARY, doc = "Like `trim`, at the end only.")
  static Text rightTrim(Text text) {
    int end = text.length();
    while (end > 0 && text.byteAt(end - 1) == ' ') {
      end--;
    }
    return text.keep(0, end);
  }

  @Scalar(name = "rtrim", type = TRIM)
  static Text rightTrim(Text text, Text characters) {
    int end = text.length();
    while (end > 0 && isAmong(text, text.skipBack(end, 1), characters)) {
      end = text.skipBack(end, 1);
    }
    return text.keep(0, end);
  }

  @Scalar(name = "instr", type = FIND, doc = "The first position of `part`, or 0.")
  static long instr(Text text, Text part, Invocation call) {
    return locate(part, text, 1, call);
  }

  @Scalar(
      name = {"locate", "position"},
      type = FIND,
      doc = "The first position of `part`, no earlier than `from`, or 0.")
  static long locate(Text part, Text text, Invocation call) {
    return locate(part, text, 1, call);
  }

  @Scalar(name = "locate", type = "VARCHAR, VARCHAR, BIGINT -> INT")
  static long locate(Text part, Text text, long from, Invocation call) {
    int found = from < 1 ? -1 : call.indexOf(text, part, text.skip(0, from - 1));
    int position = found < 0 ? 0 : text.charactersBefore(found) + 1;
    return position < from ? 0 : position;
  }

  @Scalar(name = "starts_with", type = TEST, doc = "Whether the text starts with `part`.")
  static boolean startsWith(Text text, Text part) {
    return text.hasAt(0, part);
  }

  @Scalar(name = "ends_with", type = TEST, doc = "Whether the text ends with `part`.")
  static boolean endsWith(Text text, Text part) {
    return text.hasAt(text.length() - part.length(), part);
  }

  @Scalar(
      name = "split_part",
      type = "VARCHAR, VARCHAR, BIGINT -> VARCHAR",
      doc =
          "A field between separators, counted from the end if `field` is negative. Empty if there is none.")
  static Text splitPart(Text text, Text separator, long field, Invocation call) {
    if (separator.length() == 0) {
      return substring(text, field, 1);
    }
    long before = field > 0 ? field - 1 : field + 1 + occurrences(text, separator, call);
    int start = 0;
    int end = call.indexOf(text, separator, 0);
    for (; before > 0 && end >= 0; before--) {
      start = end + separator.length();
      end = call.indexOf(text, separator, start);
    }
    return before == 0 ? text.keep(start, end < 0 ? text.length() : end) : text.keep(0, 0);
  }

  private static int occurrences(Text text, Text part, Invocation call) {
    int count = 0;
    for (int at = call.indexOf(text, part, 0); at >= 0; count++) {
      at = call.indexOf(text, part, at + part.length());
    }
    return count;
  }

  private static boolean isAmong(Text text, int at, Text characters) {
    int length = text.skip(at, 1) - at;
    for (int i = 0; i <= characters.length() - length; i++) {
      if (Views.compareBytes(text.address() + at, characters.address() + i, length) == 0) {
        return true;
      }
    }
    return false;
  }
}
