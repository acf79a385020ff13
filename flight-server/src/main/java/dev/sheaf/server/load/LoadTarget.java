package dev.sheaf.server.load;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.List;

/// Where a load's rows go. They have the schema's columns, and if it has a key, then their
/// [ArrivalOrder].
///
/// @param allowed the only partitions that may get rows; none for no such limit
public record LoadTarget(Table table, TabletSchema schema, List<Partition> allowed) {
  List<DataType> types() {
    List<DataType> types = new ArrayList<>(schema.types());
    if (schema.hasKey()) {
      types.add(DataType.BIGINT);
    }
    return types;
  }

  /// The columns that decide between rows with one key.
  List<Integer> precedence() {
    List<Integer> columns = new ArrayList<>(schema.positions(schema.sequence()));
    columns.add(schema.columns().size());
    return columns;
  }

  void checkAllowed(Partition partition) {
    if (!allowed.isEmpty() && allowed.stream().noneMatch(each -> each.id() == partition.id())) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "A row belongs to partition %s, which the statement does not name"
              .formatted(partition.name()));
    }
  }

  /// A set grows as rows are merged into it, and so has no limit.
  void checkLengths(Batch rows) {
    List<ColumnDefinition> columns = table.definition().columns();
    for (int at = 0; at < columns.size(); at++) {
      DataType type = columns.get(at).type();
      if (type.physical() == PhysicalType.BYTES
          && type.kind() != TypeKind.BITMAP
          && Rows.longestString(rows.column(at)) > TextBuilder.MAX_BYTES) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED,
            "A value of column %s has more than %d MiB"
                .formatted(columns.get(at).name(), TextBuilder.MAX_BYTES >> 20));
      }
    }
  }
}
