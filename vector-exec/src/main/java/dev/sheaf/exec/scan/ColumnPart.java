package dev.sheaf.exec.scan;

import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/// What is read of a stored column: all of it, or a part that has one value for each row. A segment
/// keeps such a part by itself, so the rest of the column is not read.
///
/// @param type of the whole column
/// @param path the positions of struct fields, from the outside in, and perhaps [#LENGTH] last
public record ColumnPart(int columnId, DataType type, List<Integer> path) {
  /// The step from an array or a map to its number of entries.
  public static final int LENGTH = -1;

  public ColumnPart {
    path = List.copyOf(path);
  }

  public ColumnPart then(int step) {
    return new ColumnPart(columnId, type, Stream.concat(path.stream(), Stream.of(step)).toList());
  }
}
