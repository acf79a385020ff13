package dev.sheaf.external.csv;

import org.jspecify.annotations.Nullable;

/// What becomes of a line that has no value.
enum EmptyRows {
  KEPT,
  PASSED_OVER,

  /// Databases write a lone column's NULL as an empty line, and people leave such lines too.
  AMBIGUOUS;

  /// @param keeps null if the user has not said
  static EmptyRows of(Layout layout, @Nullable Boolean keeps) {
    if (keeps != null) {
      return keeps ? KEPT : PASSED_OVER;
    }
    // A program that quotes every name writes no empty rows but those of NULLs.
    if (layout.quotesAllNames()) {
      return KEPT;
    }
    return layout.names().size() == 1 ? AMBIGUOUS : PASSED_OVER;
  }
}
