package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import java.util.Optional;

/// How an Aggregate table combines a column's values for one key.
public enum ColumnMerge {
  /// For a key column, and in any other kind of table.
  NONE,
  SUM,
  MIN,
  MAX,
  REPLACE,
  REPLACE_IF_NOT_NULL,
  HLL_UNION,
  BITMAP_UNION;

  public static Optional<ColumnMerge> named(String word) {
    return Arrays.stream(values()).filter(each -> Names.same(each.name(), word)).findFirst();
  }

  public boolean takes(DataType type) {
    return switch (this) {
      case NONE, REPLACE, REPLACE_IF_NOT_NULL -> true;
      case SUM -> type.isNumeric();
      case MIN, MAX -> type.isComparable();
      case HLL_UNION -> type.equals(DataType.HLL);
      case BITMAP_UNION -> type.equals(DataType.BITMAP);
    };
  }
}
