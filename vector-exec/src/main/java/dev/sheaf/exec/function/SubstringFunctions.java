package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.vector.Views;

/// Functions that cut out a part of a string. Positions count characters from 1.
final class SubstringFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String COUNTED = "VARCHAR, BIGINT -> VARCHAR";
  private static final String TRIM = "VARCHAR, VARCHAR -> VARCHAR";

  private SubstringFunctions() {}

  @Scalar(
      name = {"substr", "substring", "mid"},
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
      name = {"trim", "trim_in", "btrim"},
      type = UNARY,
      doc = "Removes spaces, or any of `characters`, from both ends.")
  static Text trim(Text text) {
    return leftTrim(rightTrim(text));
  }

  @Scalar(name = "trim", type = TRIM)
  static Text trim(Text text, Text characters) {
    return leftTrim(rightTrim(text, characters), characters);
  }

  @Scalar(
      name = {"ltrim", "ltrim_in"},
      type = UNARY,
      doc = "Like `trim`, at the start only.")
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

  @Scalar(
      name = {"rtrim", "rtrim_in"},
      type = UNARY,
      doc = "Like `trim`, at the end only.")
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

  private static boolean isAmong(Text text, int at, Text characters) {
    if (text.byteAt(at) >= 0) {
      return Words.find(characters, text.byteAt(at), 0, characters.length()) < characters.length();
    }
    int length = text.skip(at, 1) - at;
    for (int i = 0; i <= characters.length() - length; i++) {
      if (Views.compareBytes(text.address() + at, characters.address() + i, length) == 0) {
        return true;
      }
    }
    return false;
  }
}
