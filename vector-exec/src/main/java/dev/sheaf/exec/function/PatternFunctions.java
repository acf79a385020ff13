package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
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
    return like(call.asText(LetterFunctions.lower(text, call), text), pattern.pattern(), call);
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
}
