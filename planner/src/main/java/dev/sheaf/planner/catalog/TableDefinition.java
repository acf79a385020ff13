package dev.sheaf.planner.catalog;

import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// A table, apart from its partitions and rows. Its parts name columns by id.
///
/// @param sortColumnIds the order of rows in a segment; if empty, they stay as they arrived
/// @param comment empty if there is none
/// @param nextColumnId above that of every column that the table has ever had
public record TableDefinition(
    String name,
    List<ColumnDefinition> columns,
    TableKey key,
    List<Integer> sortColumnIds,
    PartitionScheme partitioning,
    Distribution distribution,
    List<IndexDefinition> indexes,
    List<Integer> bloomFilterColumnIds,
    TableOptions options,
    String comment,
    int nextColumnId) {
  public static final int MAX_COLUMNS = 4096;

  /// A table with every default.
  public static TableDefinition of(String name, List<ColumnDefinition> columns) {
    return new TableDefinition(
        name,
        List.copyOf(columns),
        TableKey.NONE,
        List.of(),
        new PartitionScheme.Single(),
        Distribution.DEFAULT,
        List.of(),
        List.of(),
        TableOptions.DEFAULT,
        "",
        columns.stream().mapToInt(ColumnDefinition::id).max().orElse(-1) + 1);
  }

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
    return columnId == HiddenColumns.ROW_ID
        ? ColumnDefinition.ROW_ID
        : columns.get(position(columnId));
  }

  public List<Field> fields() {
    return columns.stream().map(ColumnDefinition::field).toList();
  }

  public List<IndexDefinition> uniqueIndexes() {
    return indexes.stream().filter(IndexDefinition::unique).toList();
  }

  public KeyModel model() {
    return key.model();
  }

  public boolean hasBitmapIndex(int columnId) {
    return indexes.stream().anyMatch(index -> index.columnIds().contains(columnId));
  }

  public boolean hasBloomFilter(int columnId) {
    return bloomFilterColumnIds.contains(columnId);
  }

  /// Whether all rows with one key are routed to one bucket.
  public boolean bucketFollowsKey() {
    return distribution.hashes() && key.columnIds().containsAll(distribution.columnIds());
  }

  /// The names of some columns, with commas between them.
  public String namesOf(List<Integer> columnIds) {
    return columnIds.stream().map(id -> column(id).name()).collect(Collectors.joining(", "));
  }

  /// A copy with some parts changed.
  public TableDefinition with(Consumer<Draft> change) {
    Draft draft = new Draft(this);
    change.accept(draft);
    return new TableDefinition(
        draft.name,
        List.copyOf(draft.columns),
        draft.key,
        List.copyOf(draft.sortColumnIds),
        draft.partitioning,
        draft.distribution,
        List.copyOf(draft.indexes),
        List.copyOf(draft.bloomFilterColumnIds),
        draft.options,
        draft.comment,
        draft.columns.stream().mapToInt(each -> each.id() + 1).reduce(nextColumnId, Math::max));
  }

  /// The parts of a definition, in lists that may be changed.
  public static final class Draft {
    public String name;
    public final List<ColumnDefinition> columns;
    public TableKey key;
    public List<Integer> sortColumnIds;
    public PartitionScheme partitioning;
    public Distribution distribution;
    public final List<IndexDefinition> indexes;
    public List<Integer> bloomFilterColumnIds;
    public TableOptions options;
    public String comment;

    private Draft(TableDefinition table) {
      this.name = table.name;
      this.columns = new ArrayList<>(table.columns);
      this.key = table.key;
      this.sortColumnIds = table.sortColumnIds;
      this.partitioning = table.partitioning;
      this.distribution = table.distribution;
      this.indexes = new ArrayList<>(table.indexes);
      this.bloomFilterColumnIds = table.bloomFilterColumnIds;
      this.options = table.options;
      this.comment = table.comment;
    }
  }
}
