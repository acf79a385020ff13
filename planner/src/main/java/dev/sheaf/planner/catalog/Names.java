package dev.sheaf.planner.catalog;

import java.util.Locale;

/// The names of databases, tables, columns and the like.
public final class Names {
  public static final int MAX_LENGTH = 256;

  private Names() {}

  /// What two spellings of one name have in common.
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String left, String right) {
    return key(left).equals(key(right));
  }

  /// The name as SQL that means it whatever it contains.
  public static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
