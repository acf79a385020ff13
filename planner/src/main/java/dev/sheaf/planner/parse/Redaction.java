package dev.sheaf.planner.parse;

import dev.sheaf.planner.catalog.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// Takes passwords and keys out of SQL text that is to be shown or kept. The text need not be
/// valid, or whole.
public final class Redaction {
  private static final String MASK = "'***'";
  private static final Pattern SUSPECT =
      Pattern.compile("(?i)user\\b|identified|passw|secret|token|credential|key['\"]");
  private static final Pattern SECRET_PROPERTY =
      Pattern.compile("(?is)['\"].*(passw|secret|token|credential|[._]key['\"]).*");

  private Redaction() {}

  public static String of(String sql) {
    if (!SUSPECT.matcher(sql).find()) {
      return sql;
    }
    StringBuilder text = new StringBuilder();
    List<String> statement = new ArrayList<>();
    int copied = 0;
    for (Lexicon.Word word : Lexicon.words(sql)) {
      String written = sql.substring(word.start(), word.end());
      if (written.equals(";")) {
        statement.clear();
      } else if (word.kind() != Lexicon.Kind.COMMENT) {
        if (isSecret(statement, written)) {
          text.append(sql, copied, word.start()).append(MASK);
          copied = word.end();
        }
        statement.add(written);
      }
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  /// Whether a word may be a password or a key, or a part of one, however the statement is
  /// misspelt.
  ///
  /// @param before the statement's words up to it
  static boolean isSecret(List<String> before, String word) {
    return maySetPassword(before, word) || isSecretProperty(before);
  }

  private static boolean maySetPassword(List<String> before, String word) {
    if (before.size() < 2 || word.matches("(?i)IDENTIFIED|BY|FOR|IF|NOT|EXISTS|=")) {
      return false;
    }
    String start = (before.get(0) + " " + before.get(1)).toUpperCase(Locale.ROOT);
    boolean ofUser = start.equals("CREATE USER") || start.equals("ALTER USER");
    String last = before.getLast().toUpperCase(Locale.ROOT);
    boolean isName = (ofUser && before.size() == 2) || last.equals("EXISTS") || last.equals("FOR");
    return ((ofUser || start.equals("SET PASSWORD")) && !isName)
        || (last.equals("BY") && before.get(before.size() - 2).equalsIgnoreCase("IDENTIFIED"));
  }

  private static boolean isSecretProperty(List<String> before) {
    return before.size() >= 2
        && before.getLast().equals("=")
        && SECRET_PROPERTY.matcher(before.get(before.size() - 2)).matches();
  }

  /// A view's text is shown as it was written, unless it names a store.
  public static String ofView(String sql) {
    return Names.key(sql).contains("s3.") ? of(sql) : sql;
  }
}
