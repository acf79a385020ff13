package dev.sheaf.external.csv;

import dev.sheaf.external.file.ReadOptions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// How a CSV file marks its fields and rows.
///
/// @param rowDelimiter null for any line ending. Before LF, a CR is dropped in either case
/// @param quote -1 for none, as is `escape`
/// @param trimsSpace whether spaces around a field are dropped
/// @param hasFormulaGuards whether an apostrophe before `=`, `+`, `-` or `@` was put there for
///   spreadsheets
record Dialect(
    byte[] separator,
    byte @Nullable [] rowDelimiter,
    int quote,
    int escape,
    boolean trimsSpace,
    boolean hasFormulaGuards) {
  private static final byte[] LINE_FEED = {'\n'};

  static Dialect of(ReadOptions options, byte[] separator) {
    byte[] rows = options.rowDelimiter();
    return new Dialect(
        separator,
        Arrays.equals(rows, new byte[] {'\r', '\n'}) ? LINE_FEED : rows,
        options.quote(),
        options.escape(),
        false,
        false);
  }

  Dialect with(boolean trims, boolean guards) {
    return new Dialect(separator, rowDelimiter, quote, escape, trims, guards);
  }

  byte[] rowEnd() {
    return rowDelimiter == null ? LINE_FEED : rowDelimiter;
  }

  boolean hasLines() {
    return Arrays.equals(rowEnd(), LINE_FEED);
  }
}
