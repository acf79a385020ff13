package dev.sheaf.server.sql;

import java.util.regex.Pattern;

/// One text for two engines, in which the parts that differ are marked. Marks may nest.
final class Dialects {
  private static final Pattern INNERMOST = Pattern.compile("«([^«¦»]*+)¦([^«¦»]*+)»");

  private Dialects() {}

  static String either(String sheaf, String duckDb) {
    return "«" + sheaf + "¦" + duckDb + "»";
  }

  static String forSheaf(String text) {
    return choose(text, "$1");
  }

  static String forDuckDb(String text) {
    return choose(text, "$2");
  }

  private static String choose(String text, String side) {
    String chosen = INNERMOST.matcher(text).replaceAll(side);
    return chosen.equals(text) ? text : choose(chosen, side);
  }
}
