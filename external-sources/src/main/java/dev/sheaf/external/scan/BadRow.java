package dev.sheaf.external.scan;

import org.jspecify.annotations.Nullable;

/// A row that could not be loaded.
///
/// @param line of text, or else the row's number in its file
/// @param column null if it is the row as a whole
/// @param value null if the problem does not start from one
/// @param text the row as it is written, or null if its format is not text
public record BadRow(
    String file,
    long line,
    @Nullable String column,
    @Nullable String value,
    String problem,
    @Nullable String text) {
  @Override
  public String toString() {
    return "%s, %s %d%s: %s%s"
        .formatted(
            file,
            text == null ? "row" : "line",
            line,
            column == null ? "" : ", column '" + column + "'",
            value == null ? "" : "'" + value + "' ",
            problem);
  }
}
