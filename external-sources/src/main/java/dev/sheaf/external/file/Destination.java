package dev.sheaf.external.file;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The columns that some files' rows are bound for. Text is parsed as their types.
///
/// @param names those of a row's values in order, where the files give none, or theirs do not count
/// @param overridesNames whether `names` hold even for a CSV file with a header
/// @param ignoresOthers whether a JSON member that is none of the `columns` is left out
public record Destination(
    List<Field> columns, List<String> names, boolean overridesNames, boolean ignoresOthers) {
  public static final Destination NONE = new Destination(List.of(), List.of(), false, false);

  private static final CharMatcher JOINERS = CharMatcher.whitespace().or(CharMatcher.anyOf("_-"));

  /// Finds the column of a name, or else the only one that differs from it as `Unit Price` does
  /// from `unit_price`.
  public Function<String, Optional<Field>> finder() {
    ListMultimap<String, Field> alike = Multimaps.index(columns, field -> likeness(field.name()));
    return name -> {
      List<Field> found = alike.get(likeness(name));
      return found.stream()
          .filter(field -> found.size() == 1 || Names.same(field.name(), name))
          .findFirst();
    };
  }

  private static String likeness(String name) {
    // A leading one stays, so that `op` is not `__op`.
    return name.isEmpty()
        ? name
        : Names.key(name.charAt(0) + JOINERS.removeFrom(name.substring(1)));
  }
}
