package dev.sheaf.exec.function;

import com.google.re2j.Matcher;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;

final class PatternFunctions {
  private static final String TEST = "VARCHAR, VARCHAR -> BOOLEAN";

  private PatternFunctions() {}

  /// A LIKE pattern in lower case.
  record LowerCasePattern(LikePattern pattern) {
    static LowerCasePattern compile(String source) {
      int[] lower = source.codePoints().map(Character::toLowerCase).toArray();
      return new LowerCasePattern(LikePattern.compile(new String(lower, 0, lower.length)));
    }
  }

  @Scalar(
      name = "like",
      type = TEST,
      doc = "`text LIKE pattern`: `%` is any characters, `_` is one, and a backslash escapes.")
  static boolean like(Text text, LikePattern pattern, Invocation call) {
    return pattern.matches(text, call.kernels());
  }

  @Scalar(name = "ilike", type = TEST, doc = "`text ILIKE pattern`: like `like`, in any case.")
  static boolean likeIgnoringCase(Text text, LowerCasePattern pattern, Invocation call) {
    return like(call.asText(StringFunctions.lower(text, call), text), pattern.pattern(), call);
  }

  @Scalar(
      name = "like_escape",
      type = "VARCHAR, VARCHAR -> VARCHAR",
      doc = "`pattern ESCAPE escape`, as a pattern that escapes with backslashes.")
  static TextBuilder likeEscape(Text pattern, Text escape, Invocation call) {
    if (escape.characters() > 1) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "ESCAPE takes one character, not "
              + ValueText.describe(Value.of(escape.toArray()), DataType.VARCHAR));
    }
    TextBuilder out = call.builder();
    for (int at = 0; at < pattern.length(); at++) {
      boolean escaped =
          escape.length() > 0
              && at + escape.length() < pattern.length()
              && pattern.hasAt(at, escape);
      at += escaped ? escape.length() : 0;
      if (escaped || pattern.byteAt(at) == '\\') {
        out.append('\\');
      }
      out.append(pattern.byteAt(at));
    }
    return out;
  }

  @Scalar(
      name = {"regexp", "rlike", "regexp_like"},
      type = TEST,
      doc = "`text REGEXP pattern`: whether some part matches.")
  static boolean regexp(Text text, Regex pattern) {
    return pattern.matcher(text.toArray()).find();
  }

  @Scalar(
      name = "regexp_extract",
      type = "VARCHAR, VARCHAR, BIGINT -> VARCHAR",
      doc = "A group of the first match, or all of it for 0. Empty if there is none.")
  static Text extract(Text text, Regex pattern, long group) {
    Matcher matcher = pattern.matcher(text.toArray());
    boolean found = group >= 0 && group <= matcher.groupCount() && matcher.find();
    int start = found ? matcher.start((int) group) : -1;
    return start < 0 ? text.keep(0, 0) : text.keep(start, matcher.end((int) group));
  }

  @Scalar(
      name = "regexp_replace",
      type = "VARCHAR, VARCHAR, VARCHAR -> VARCHAR",
      doc =
          "Replaces every match. In the replacement, `\\1` to `\\9` are groups and `\\0` is the match.")
  static TextBuilder replace(Text text, Regex pattern, Text replacement, Invocation call) {
    TextBuilder out = call.builder();
    Matcher matcher = pattern.matcher(text.toArray());
    int copied = 0;
    int lastEnd = -1;
    for (int from = 0; from <= text.length() && matcher.find(from); ) {
      int end = matcher.end();
      // An empty match does not count straight after another match.
      if (end != lastEnd) {
        out.append(text, copied, matcher.start());
        appendReplacement(out, text, matcher, replacement);
        copied = end;
        lastEnd = end;
      }
      from = end > matcher.start() ? end : Math.max(end + 1, text.skip(end, 1));
    }
    return out.append(text, copied, text.length());
  }

  private static void appendReplacement(
      TextBuilder out, Text text, Matcher match, Text replacement) {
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
      } else if (match.start(group) >= 0) {
        out.append(text, match.start(group), match.end(group));
      }
    }
  }
}
