package dev.sheaf.external.file;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// A file's column names, which are matched without regard to case.
public final class ColumnNames {
  public static final int MAX_COLUMNS = 10_000;

  private final InputFile file;
  private final List<String> names;
  private final Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public ColumnNames(InputFile file, List<String> names) {
    this.file = file;
    this.names = List.copyOf(names);
    checkCount(file, names.size());
    for (String name : names) {
      if (positions.put(name, positions.size()) != null) {
        throw file.error(
            ErrorCode.INVALID_INPUT, "two columns are named '%s'; rename one".formatted(name));
      }
    }
  }

  public static void checkCount(InputFile file, int columns) {
    if (columns > MAX_COLUMNS) {
      throw file.error(
          ErrorCode.LIMIT_EXCEEDED, "there are more than %d columns".formatted(MAX_COLUMNS));
    }
  }

  public List<String> names() {
    return names;
  }

  /// For each of `first`'s columns, its position here. Both files must have the same columns.
  public int[] positionsOf(ColumnNames first) {
    requireAllOf(first);
    first.requireAllOf(this);
    return first.names.stream().mapToInt(name -> requireNonNull(positions.get(name))).toArray();
  }

  private void requireAllOf(ColumnNames other) {
    for (String name : other.names) {
      if (!positions.containsKey(name)) {
        throw file.error(
            ErrorCode.INVALID_INPUT,
            "there is no column '%s', as there is in %s; files read together need the same columns"
                .formatted(name, other.file.name()));
      }
    }
  }
}
