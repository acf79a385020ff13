package dev.sheaf.store.statistics;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// What has been written to a table, by one write or by all. Its size does not grow with the rows,
/// the tablets or the segments.
///
/// @param columns none if there are no rows
public record RowSummary(long rows, List<ColumnSummary> columns) {
  public static final RowSummary EMPTY = new RowSummary(0, List.of());

  /// For rows that go to no segment, whose writer would sum them up on its way.
  public static RowSummary of(TabletSchema schema, Batch batch, Workspace workspace) {
    VectorBuffer scratch = workspace.newVectorBuffer();
    List<ColumnSummary> columns = new ArrayList<>(schema.columns().size());
    for (StoredColumn column : schema.columns()) {
      if (column.id() < HiddenColumns.TOMBSTONE) {
        FlatVector values = scratch.flatten(batch.column(columns.size()));
        ZoneMap zoneMap = ZoneMap.of(column.type(), values, workspace.kernels());
        columns.add(
            ColumnSummary.of(
                column, values, () -> DistinctSketch.of(values, workspace.kernels()), zoneMap));
      }
    }
    scratch.release();
    return new RowSummary(batch.rows(), columns);
  }

  public Optional<ColumnSummary> column(int id) {
    return columns.stream().filter(column -> column.columnId() == id).findFirst();
  }

  /// A column that only one of the two has is taken to be alike in the other.
  public RowSummary merge(RowSummary other) {
    if (rows == 0 || other.rows == 0) {
      return rows == 0 ? other : this;
    }
    Map<Integer, ColumnSummary> merged = LinkedHashMap.newLinkedHashMap(columns.size());
    for (ColumnSummary column : Iterables.concat(columns, other.columns)) {
      merged.merge(column.columnId(), column, ColumnSummary::merge);
    }
    return new RowSummary(rows + other.rows, List.copyOf(merged.values()));
  }
}
