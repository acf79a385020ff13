package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.regex.Regex;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import org.jspecify.annotations.Nullable;

final class RegexFunctions {
  private static final String REPLACE = "VARCHAR, VARCHAR, VARCHAR -> VARCHAR";
  private static final String COUNT = "VARCHAR, VARCHAR -> INT";

  private RegexFunctions() {}

  @Scalar(
      name = {"regexp", "rlike", "regexp_like"},
      type = "VARCHAR, VARCHAR -> BOOLEAN",
      doc = "`text REGEXP pattern`: whether some part matches.")
  static boolean regexp(Text text, Regex pattern, Invocation call) {
    return pattern.test(text, call.kernels());
  }

  @Scalar(
      name = "regexp_extract",
      type = "VARCHAR, VARCHAR, BIGINT -> VARCHAR",
      doc = "A group of the first match, or all of it for 0. Empty if there is none.")
  static Text extract(Text text, Regex pattern, long group, Invocation call) {
    return extractOrNull(text, pattern, group, call) == null ? text.keep(0, 0) : text;
  }

  @Scalar(
      name = "regexp_extract_or_null",
      type = "VARCHAR, VARCHAR, BIGINT -> VARCHAR",
      doc = "Like `regexp_extract`, but NULL if there is none.")
  static @Nullable Text extractOrNull(Text text, Regex pattern, long group, Invocation call) {
    boolean found =
        group >= 0 && group <= pattern.groupCount() && pattern.first(text, 0, call.kernels());
    int start = found ? pattern.start(text, (int) group) : -1;
    return start < 0 ? null : text.keep(start, pattern.end(text, (int) group));
  }

  @Scalar(
      name = "regexp_replace",
      type = REPLACE,
      doc =
          "Replaces every match. In the replacement, `\\1` to `\\9` are groups and `\\0` is the match.")
  static TextBuilder replaceAll(Text text, Regex pattern, Text replacement, Invocation call) {
    return replace(text, pattern, replacement, true, call);
  }

  @Scalar(
      name = "regexp_replace_one",
      type = REPLACE,
      doc = "Like `regexp_replace`, for the first match only.")
  static TextBuilder replaceFirst(Text text, Regex pattern, Text replacement, Invocation call) {
    return replace(text, pattern, replacement, false, call);
  }

  @Scalar(name = "regexp_count", type = COUNT, doc = "The number of matches.")
  static long count(Text text, Regex pattern, Invocation call) {
    int count = 0;
    for (boolean found = pattern.first(text, 0, call.kernels()); found; count++) {
      found = pattern.next(text, call.kernels());
    }
    return count;
  }

  @Scalar(
      name = "regexp_position",
      type = COUNT,
      doc = "The position of the first or the `nth` match, no earlier than `from`, or -1.")
  static long position(Text text, Regex pattern, Invocation call) {
    return position(text, pattern, 1, 1, call);
  }

  @Scalar(name = "regexp_position", type = "VARCHAR, VARCHAR, BIGINT -> INT")
  static long position(Text text, Regex pattern, long from, Invocation call) {
    return position(text, pattern, from, 1, call);
  }

  @Scalar(name = "regexp_position", type = "VARCHAR, VARCHAR, BIGINT, BIGINT -> INT")
  static long position(Text text, Regex pattern, long from, long nth, Invocation call) {
    boolean found =
        from >= 1 && nth >= 1 && pattern.first(text, text.skip(0, from - 1), call.kernels());
    for (long seen = 1; found && seen < nth; seen++) {
      found = pattern.next(text, call.kernels());
    }
    int position = found ? text.charactersBefore(pattern.start(text)) + 1 : -1;
    return position < from ? -1 : position;
  }

  private static TextBuilder replace(
      Text text, Regex pattern, Text replacement, boolean all, Invocation call) {
    TextBuilder out = call.builder();
    int copied = 0;
    boolean found = pattern.first(text, 0, call.kernels());
    for (; found; found = all && pattern.next(text, call.kernels())) {
      appendReplacement(out.append(text, copied, pattern.start(text)), text, pattern, replacement);
      copied = pattern.end();
    }
    return out.append(text, copied, text.length());
  }

  private static void appendReplacement(TextBuilder out, Text text, Regex match, Text replacement) {
    for (int at = 0; at < replacement.length(); at++) {
      boolean escaped = replacement.byteAt(at) == '\\' && at + 1 < replacement.length();
      int next = replacement.byteAt(escaped ? ++at : at);
      int group = next - '0';
      if (!escaped || group < 0 || group > 9) {
        out.append(next);
      } else if (group > match.groupCount()) {
        throw new SheafException(
            ErrorCode.INVALID_VALUE,
            "The replacement uses group " + group + ", which the regular expression lacks");
      } else if (match.start(text, group) >= 0) {
        out.append(text, match.start(text, group), match.end(text, group));
      }
    }
  }
}
