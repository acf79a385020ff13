package dev.sheaf.planner;

import com.google.common.base.Splitter;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/// The statistics of a table that has no rows to count.
record MadeUpStatistics(long rows, List<ColumnStatistics> columns) implements TableStatistics {
  /// Creates a table with these statistics.
  ///
  /// @param columns with semicolons between: a name, a type, the number of distinct values, and
  ///   perhaps the least and the greatest
  static void create(TestCatalog catalog, String name, long rows, String columns) {
    List<List<String>> words =
        Splitter.on(';')
            .trimResults()
            .splitToStream(columns)
            .map(Splitter.on(' ')::splitToList)
            .toList();
    Table table =
        catalog.create(
            words.stream()
                .map(column -> column.get(0) + " " + column.get(1))
                .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")")));
    List<ColumnStatistics> statistics = new ArrayList<>();
    for (List<String> column : words) {
      DataType type = table.definition().columns().get(statistics.size()).type();
      IntFunction<Value> bound =
          at -> at < column.size() ? ValueText.parse(column.get(at), type) : Value.NULL;
      statistics.add(
          new ColumnStatistics(
              0, Long.parseLong(column.get(2)), bound.apply(3), bound.apply(4), 8));
    }
    catalog.describe(table, new MadeUpStatistics(rows, statistics));
  }

  @Override
  public long rows(Partition partition) {
    return rows;
  }

  @Override
  public ColumnStatistics column(int columnId) {
    return columns.get(columnId);
  }
}
