package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.regex.Regex;
import dev.sheaf.exec.text.Text;

/// Functions that cut a string into an array or a map.
final class SplitFunctions {
  private static final String SPLIT = "VARCHAR, VARCHAR -> ARRAY<VARCHAR>";
  private static final String COUNTED = "VARCHAR, VARCHAR, BIGINT -> ARRAY<VARCHAR>";

  private SplitFunctions() {}

  @Scalar(
      name = {"split", "split_by_string"},
      type = SPLIT,
      doc = "The fields between separators, or the characters if the separator is empty.")
  static NestedBuilder split(Text text, Text separator, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    int start = 0;
    for (int end; (end = separatorAfter(text, separator, start, call)) >= 0; ) {
      add(out, text, start, end);
      start = end + separator.length();
    }
    return add(out, text, start, text.length());
  }

  @Scalar(
      name = "str_to_map",
      type = {
        "VARCHAR -> MAP<VARCHAR, VARCHAR>",
        "VARCHAR, VARCHAR -> MAP<VARCHAR, VARCHAR>",
        "VARCHAR, VARCHAR, VARCHAR -> MAP<VARCHAR, VARCHAR>"
      },
      doc =
          "The pairs of a text such as `a:1,b:2`, or with other separators than `,` and `:`. A key alone has NULL, and the last of equal keys counts.")
  static NestedBuilder toMap(Text text, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    Text pair = call.state(Text.class, Text::new);
    int pairGap = call.argumentCount() > 1 ? call.text(1).length() : 1;
    int keyGap = call.argumentCount() > 2 ? call.text(2).length() : 1;
    for (int start = 0, end; start <= text.length(); start = end + pairGap) {
      end = separatorAfter(text, 1, ',', start, call);
      pair.at(text.address() + start, end - start);
      int keyEnd = separatorAfter(pair, 2, ':', 0, call);
      if (keyEnd == pair.length()) {
        add(out, pair, 0, keyEnd).addNull();
      } else {
        add(add(out, pair, 0, keyEnd), pair, keyEnd + keyGap, pair.length());
      }
      if (end == text.length()) {
        break;
      }
    }
    return out;
  }

  @Scalar(
      name = {"regexp_split", "split_by_regexp"},
      type = SPLIT,
      doc =
          "The fields between matches. If `most` is positive, the last of so many is all the rest.")
  static NestedBuilder splitByPattern(Text text, Regex pattern, Invocation call) {
    return splitByPattern(text, pattern, 0, call);
  }

  @Scalar(name = "regexp_split", type = COUNTED)
  static NestedBuilder splitByPattern(Text text, Regex pattern, long most, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    int start = 0;
    boolean found = pattern.first(text, 0, call.kernels());
    for (long fields = 1; found && fields != most; found = pattern.next(text, call.kernels())) {
      // An empty match at either end parts nothing.
      if (pattern.end() > 0 && pattern.start(text) < text.length()) {
        add(out, text, start, pattern.start(text));
        start = pattern.end();
        fields++;
      }
    }
    return add(out, text, start, text.length());
  }

  @Scalar(
      name = "regexp_extract_all",
      type = SPLIT,
      doc =
          "A `group` of every match: by default the first, or the whole match if there are no groups.")
  static NestedBuilder extractAll(Text text, Regex pattern, Invocation call) {
    return extractAll(text, pattern, Math.min(pattern.groupCount(), 1), call);
  }

  @Scalar(name = "regexp_extract_all", type = COUNTED)
  static NestedBuilder extractAll(Text text, Regex pattern, long group, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    boolean found =
        group >= 0 && group <= pattern.groupCount() && pattern.first(text, 0, call.kernels());
    for (; found; found = pattern.next(text, call.kernels())) {
      int start = pattern.start(text, (int) group);
      if (start < 0) {
        out.addNull();
      } else {
        add(out, text, start, pattern.end(text, (int) group));
      }
    }
    return out;
  }

  private static NestedBuilder add(NestedBuilder out, Text text, int from, int to) {
    return out.addBytes(text.address() + from, to - from);
  }

  /// The offset of the next separator, or -1. An empty one lies between any two characters.
  private static int separatorAfter(Text text, Text separator, int from, Invocation call) {
    if (separator.length() > 0) {
      return SearchFunctions.find(text, separator, from, call);
    }
    int next = text.skip(from, 1);
    return next < text.length() ? next : -1;
  }

  /// The same for an optional argument, with the text's length instead of -1.
  private static int separatorAfter(
      Text text, int argument, char usual, int from, Invocation call) {
    if (argument >= call.argumentCount()) {
      return Words.find(text, usual, from, text.length());
    }
    int found = separatorAfter(text, call.text(argument), from, call);
    return found < 0 ? text.length() : found;
  }
}
