package dev.sheaf.planner.catalog;

import java.util.List;

/// A table's key. That of a Duplicate table does nothing but stand in for ORDER BY.
///
/// @param sequence none, or the id of the column whose greatest value decides which row keeps a key
public record TableKey(KeyModel model, List<Integer> columnIds, List<Integer> sequence) {
  public static final TableKey NONE = new TableKey(KeyModel.DUPLICATE, List.of(), List.of());

  /// The columns that no two rows share, if there are any.
  public List<Integer> uniqueColumnIds() {
    return model.hasUniqueKeys() ? columnIds : List.of();
  }
}
