package dev.sheaf.server.sql;

/// One text for two engines, in which the parts that differ are marked. Marks do not nest.
final class Dialects {
  private static final String MARKED = "«([^¦]*)¦([^»]*)»";

  private Dialects() {}

  static String either(String sheaf, String duckDb) {
    return "«" + sheaf + "¦" + duckDb + "»";
  }

  static String forSheaf(String text) {
    return text.replaceAll(MARKED, "$1");
  }

  static String forDuckDb(String text) {
    return text.replaceAll(MARKED, "$2");
  }
}
