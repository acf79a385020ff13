package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import org.jspecify.annotations.Nullable;

/// Functions that look for one string in another. Positions count characters from 1.
final class SearchFunctions {
  private static final String FIND = "VARCHAR, VARCHAR -> INT";
  private static final String TEST = "VARCHAR, VARCHAR -> BOOLEAN";
  private static final String FIELD = "VARCHAR, VARCHAR, BIGINT -> VARCHAR";

  private SearchFunctions() {}

  @Scalar(name = "instr", type = FIND, doc = "The first position of `part`, or 0.")
  static long instr(Text text, Text part, Invocation call) {
    return position(text, find(text, part, 0, call));
  }

  @Scalar(
      name = {"locate", "position"},
      type = FIND,
      doc = "The first position of `part`, no earlier than `from`, or 0.")
  static long locate(Text part, Text text, Invocation call) {
    return instr(text, part, call);
  }

  @Scalar(name = "locate", type = "VARCHAR, VARCHAR, BIGINT -> INT")
  static long locate(Text part, Text text, long from, Invocation call) {
    int position = from < 1 ? 0 : position(text, find(text, part, text.skip(0, from - 1), call));
    return position < from ? 0 : position;
  }

  @Scalar(
      name = "strpos",
      type = FIND,
      doc =
          "The position of the first or the `nth` occurrence of `part`, counted from the end if `nth` is negative, or 0.")
  static long strpos(Text text, Text part, Invocation call) {
    return instr(text, part, call);
  }

  @Scalar(name = "strpos", type = "VARCHAR, VARCHAR, BIGINT -> INT")
  static long strpos(Text text, Text part, long nth, Invocation call) {
    if (nth == 0 || part.length() == 0) {
      return nth == 0 ? 0 : 1;
    }
    // Unlike separators, these occurrences may overlap.
    return position(text, findNth(text, part, nth, 1, call));
  }

  @Scalar(name = "contains", type = TEST, doc = "Whether the text has `part` in it.")
  static boolean contains(Text text, Text part, Invocation call) {
    return find(text, part, 0, call) >= 0;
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
      name = "count_substrings",
      type = FIND,
      doc = "How often `part` occurs, without overlaps.")
  static long count(Text text, Text part, Invocation call) {
    return part.length() == 0 ? 0 : occurrences(text, part, part.length(), call);
  }

  @Scalar(
      name = "split_part",
      type = FIELD,
      doc =
          "A field between separators, counted from the end if `field` is negative. Empty if there is none.")
  static Text splitPart(Text text, Text separator, long field, Invocation call) {
    if (separator.length() == 0) {
      return SubstringFunctions.substring(text, field, 1);
    }
    long before = field > 0 ? field - 1 : field + 1 + count(text, separator, call);
    int start = 0;
    int end = find(text, separator, 0, call);
    for (; before > 0 && end >= 0; before--) {
      start = end + separator.length();
      end = find(text, separator, start, call);
    }
    return before == 0 ? text.keep(start, end < 0 ? text.length() : end) : text.keep(0, 0);
  }

  @Scalar(
      name = "substring_index",
      type = FIELD,
      doc =
          "What comes before the `nth` separator or, if `nth` is negative, after that one from the end. NULL for 0.")
  static @Nullable Text substringIndex(Text text, Text separator, long nth, Invocation call) {
    if (nth == 0 || separator.length() == 0) {
      return nth == 0 ? null : text.keep(0, 0);
    }
    int found = findNth(text, separator, nth, separator.length(), call);
    if (found < 0) {
      return text;
    }
    return nth > 0 ? text.keep(0, found) : text.keep(found + separator.length(), text.length());
  }

  @Scalar(
      name = "find_in_set",
      type = FIND,
      doc = "The place of `item` in a list with commas, or 0.")
  static long findInSet(Text item, Text list) {
    for (int start = 0, place = 1; start <= list.length(); place++) {
      int end = Words.find(list, ',', start, list.length());
      if (end - start == item.length() && list.hasAt(start, item)) {
        return place;
      }
      start = end + 1;
    }
    return 0;
  }

  /// The first offset of `part` that is no less than `from`, or -1.
  static int find(Text text, Text part, int from, Invocation call) {
    if (part.length() != 1) {
      return call.indexOf(text, part, from);
    }
    int found = Words.find(text, part.byteAt(0), from, text.length());
    return found < text.length() ? found : -1;
  }

  /// @param step the bytes from the start of one occurrence to where the next may start
  private static int findNth(Text text, Text part, long nth, int step, Invocation call) {
    long before = nth > 0 ? nth - 1 : nth + occurrences(text, part, step, call);
    int at = before < 0 ? -1 : find(text, part, 0, call);
    for (; before > 0 && at >= 0; before--) {
      at = find(text, part, at + step, call);
    }
    return at;
  }

  private static int occurrences(Text text, Text part, int step, Invocation call) {
    int count = 0;
    for (int at = find(text, part, 0, call); at >= 0; count++) {
      at = find(text, part, at + step, call);
    }
    return count;
  }

  private static int position(Text text, int offset) {
    return offset < 0 ? 0 : text.charactersBefore(offset) + 1;
  }
}
