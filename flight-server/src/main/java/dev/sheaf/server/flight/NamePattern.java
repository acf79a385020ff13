package dev.sheaf.server.flight;

import com.google.re2j.Pattern;
import java.util.function.Predicate;

/// The name filters of metadata calls: `%` is any text, `_` any character, and `\` escapes them.
final class NamePattern {
  /// Longer than any name, even escaped. pandas sends a whole query as a pattern.
  private static final int MAX_LENGTH = 1024;

  private NamePattern() {}

  static Predicate<String> of(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      return _ -> false;
    }
    StringBuilder regex = new StringBuilder();
    int[] characters = pattern.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] == '%') {
        regex.append(".*");
      } else if (characters[i] == '_') {
        regex.append('.');
      } else {
        i += characters[i] == '\\' && i + 1 < characters.length ? 1 : 0;
        regex.append(Pattern.quote(Character.toString(characters[i])));
      }
    }
    return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL)::matches;
  }
}
