package dev.sheaf.server.advice;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What scans have in common that differ only in their values. It holds none of those.
///
/// @param design while it stays the same, so does what the table offers a scan
/// @param grouping null unless a view could have answered the query
record ScanShape(Design design, List<Condition> conditions, @Nullable Grouping grouping) {
  /// @param definition the table's [Epochs#definition]
  /// @param views how many read it
  record Design(long tableId, int definition, int views) {}

  record Condition(int columnId, Kind kind) {}

  enum Kind {
    /// It wants a few values, as an index can find.
    EQUALITY,
    RANGE,
    /// It comes from the other side of a join, or from a top N.
    RUNTIME
  }

  Optional<Kind> kindOn(int columnId) {
    return conditions.stream()
        .filter(each -> each.columnId == columnId)
        .map(Condition::kind)
        .findFirst();
  }
}
