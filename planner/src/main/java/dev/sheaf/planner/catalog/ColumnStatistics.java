package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.Value;

/// Estimates for one column of a whole table. See [TableStatistics] for what may rest on them.
///
/// @param nullFraction from 0 to 1
/// @param distinct the values other than NULL, mostly within 5%, and never above their rows
/// @param min no value is smaller. NULL if there are no values, or their type has no useful order
/// @param max no value is greater. The bounds of long strings are shortened. NULL whenever `min` is
/// @param averageBytes of a value other than NULL: a string's length, or a number's least width
public record ColumnStatistics(
    double nullFraction, long distinct, Value min, Value max, double averageBytes) {

  /// For a table with no rows.
  public static final ColumnStatistics EMPTY =
      new ColumnStatistics(0, 0, Value.NULL, Value.NULL, 0);
}
