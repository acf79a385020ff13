package dev.sheaf.external.csv;

/// The apostrophe that keeps a spreadsheet from running text as a formula.
public final class FormulaGuard {
  public static final char MARK = '\'';

  private static final String TRIGGERS = "=+-@\t\r";

  private FormulaGuard() {}

  /// Text that looks guarded is guarded again, so that taking one guard off is always right.
  public static boolean isNeeded(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && (bytes[at] == MARK || bytes[at] == ' ')) {
      at++;
    }
    return at < to && TRIGGERS.indexOf(bytes[at]) >= 0;
  }

  static boolean isAt(byte[] bytes, int from, int to) {
    return from < to && bytes[from] == MARK && isNeeded(bytes, from + 1, to);
  }
}
