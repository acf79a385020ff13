package dev.sheaf.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The `columns` and `where` of a load, as they were written.
///
/// @param columns none, if the files' columns are the table's
public record LoadClauses(List<Item> columns, List<Term> conditions) {
  /// A column of the files, or with a `value`, one that is worked out.
  public record Item(Name name, @Nullable Term value) {}

  /// The names that it gives to the files' columns.
  public List<String> sources() {
    return columns.stream()
        .filter(item -> item.value == null)
        .map(item -> item.name.text())
        .toList();
  }

  public boolean assigns(String name) {
    return columns.stream().anyMatch(item -> item.value != null && item.name.is(name));
  }
}
