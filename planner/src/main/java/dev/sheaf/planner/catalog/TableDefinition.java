package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.Field;
import java.util.List;

/// A Duplicate Key table, apart from its partitions and rows. Its parts name columns by id.
///
/// @param keyColumnIds the DUPLICATE KEY, which does nothing but stand in for ORDER BY
/// @param sortColumnIds the order of rows in a segment; if empty, they stay as they arrived
/// @param comment empty if there is none
public record TableDefinition(
    String name,
    List<ColumnDefinition> columns,
    List<Integer> keyColumnIds,
    List<Integer> sortColumnIds,
    PartitionScheme partitioning,
    Distribution distribution,
    List<IndexDefinition> indexes,
    List<Integer> bloomFilterColumnIds,
    Compression compression,
    int replicas,
    String comment) {

  public static final int MAX_COLUMNS = 4096;
  public static final int DEFAULT_REPLICAS = 3;

  /// Where a column is among [#columns], and so in the batches of a write.
  public int position(int columnId) {
    for (int position = 0; position < columns.size(); position++) {
      if (columns.get(position).id() == columnId) {
        return position;
      }
    }
    throw new IllegalArgumentException("Table " + name + " has no column " + columnId);
  }

  public ColumnDefinition column(int columnId) {
    return columns.get(position(columnId));
  }

  public List<Field> fields() {
    return columns.stream().map(ColumnDefinition::field).toList();
  }

  public boolean hasBitmapIndex(int columnId) {
    return indexes.stream().anyMatch(index -> index.columnId() == columnId);
  }

  public boolean hasBloomFilter(int columnId) {
    return bloomFilterColumnIds.contains(columnId);
  }
}
