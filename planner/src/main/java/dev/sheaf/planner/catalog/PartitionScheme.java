package dev.sheaf.planner.catalog;

import java.util.List;

/// How a table's rows are divided among partitions.
public sealed interface PartitionScheme {
  /// The columns whose values, in this order, are a row's partition key.
  List<Integer> columnIds();

  /// One partition holds every row.
  record Single() implements PartitionScheme {
    @Override
    public List<Integer> columnIds() {
      return List.of();
    }
  }

  /// Declared ranges of keys.
  record ByRange(List<Integer> columnIds) implements PartitionScheme {}

  /// Lists of keys.
  ///
  /// @param automatic whether a key that no partition lists gets one of its own
  record ByList(List<Integer> columnIds, boolean automatic) implements PartitionScheme {}

  /// A range for every `count` units of time, made when its first row arrives.
  record ByTime(int columnId, Period unit, int count) implements PartitionScheme {
    @Override
    public List<Integer> columnIds() {
      return List.of(columnId);
    }
  }

  /// Whether partitions are made as rows arrive.
  default boolean isAutomatic() {
    return this instanceof ByTime || (this instanceof ByList list && list.automatic());
  }
}
