package dev.sheaf.server.catalog;

import com.google.common.math.LongMath;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.store.statistics.ColumnSummary;

/// A table's statistics, worked out from the summary of all that was ever written to it. Rows that
/// have since gone are taken to have been like the rest.
record Estimates(TableState table) implements TableStatistics {

  @Override
  public long rows() {
    return table.rows();
  }

  @Override
  public long rows(Partition partition) {
    return table.partition(partition.id()).rows();
  }

  @Override
  public ColumnStatistics column(int columnId) {
    // Nothing is known of a column that was added since: any row may have its own value.
    return rows() == 0
        ? ColumnStatistics.EMPTY
        : table
            .written()
            .column(columnId)
            .map(this::estimate)
            .orElseGet(() -> new ColumnStatistics(0, rows(), Value.NULL, Value.NULL, Long.BYTES));
  }

  private ColumnStatistics estimate(ColumnSummary column) {
    DataType type = table.table().definition().column(column.columnId()).type();
    long written = table.written().rows();
    long values = written - column.nulls();
    if (values <= 0) {
      return new ColumnStatistics(1, 0, Value.NULL, Value.NULL, 0);
    }
    double distinct = type.isComparable() ? Math.min(column.distinct().estimate(), values) : values;
    double width = type.physical() == PhysicalType.BYTES ? (double) column.bytes() / values : 8;
    if (column.min() instanceof Value.Int(long min)
        && column.max() instanceof Value.Int(long max)) {
      distinct = Math.min(distinct, LongMath.saturatedSubtract(max, min) + 1.0);
      width = IntegerVector.widthFor(min, max);
    } else if (type.physical() == PhysicalType.INTEGER) {
      width = WideVector.WIDTH;
    }
    // A value is gone if all its rows are.
    distinct *= 1 - Math.pow(Math.max(0, 1 - (double) rows() / written), values / distinct);
    return new ColumnStatistics(
        (double) column.nulls() / written,
        Math.max(1, Math.round(distinct)),
        column.min(),
        column.max(),
        width);
  }
}
