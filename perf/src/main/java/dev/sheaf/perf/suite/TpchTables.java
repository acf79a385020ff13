package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/// TPC-H's eight tables, from Trino's port of dbgen. Each is sorted by its first column, as it is
/// generated, and has no index or declared key.
final class TpchTables {
  private TpchTables() {}

  static List<Table> at(double scale) {
    return TpchTable.getTables().stream().map(table -> of(table, scale)).toList();
  }

  private static <E extends TpchEntity> Table of(TpchTable<E> source, double scale) {
    List<Field> fields = source.getColumns().stream().map(TpchTables::fieldOf).toList();
    String name = source.getTableName();
    String definition =
        Table.define(name, fields, "DUPLICATE KEY (%s)".formatted(fields.getFirst().name()));
    return new Table(
        name,
        fields,
        definition,
        () -> {
          Iterator<E> rows = source.createGenerator(scale, 1, 1).iterator();
          return (root, count) -> fill(root, count, source.getColumns(), rows);
        });
  }

  private static Field fieldOf(TpchColumn<?> column) {
    DataType type =
        switch (column.getType().getBase()) {
          case IDENTIFIER -> DataType.BIGINT;
          case INTEGER -> DataType.INT;
          case DATE -> DataType.DATE;
          case DOUBLE -> DataType.decimal(15, 2);
          case VARCHAR -> DataType.VARCHAR;
        };
    return new Field(column.getColumnName(), type, false);
  }

  private static <E extends TpchEntity> void fill(
      VectorSchemaRoot root, int most, List<TpchColumn<E>> columns, Iterator<E> rows) {
    root.allocateNew();
    int count = 0;
    for (; count < most && rows.hasNext(); count++) {
      E row = rows.next();
      for (int i = 0; i < columns.size(); i++) {
        set(root.getVector(i), count, columns.get(i), row);
      }
    }
    root.setRowCount(count);
  }

  private static <E extends TpchEntity> void set(
      FieldVector vector, int index, TpchColumn<E> column, E row) {
    switch (column.getType().getBase()) {
      case IDENTIFIER -> ((BigIntVector) vector).setSafe(index, column.getIdentifier(row));
      case INTEGER -> ((IntVector) vector).setSafe(index, column.getInteger(row));
      case DATE -> ((DateDayVector) vector).setSafe(index, column.getDate(row));
      case DOUBLE ->
          ((DecimalVector) vector).setSafe(index, Math.round(100 * column.getDouble(row)));
      case VARCHAR ->
          ((VarCharVector) vector)
              .setSafe(index, column.getString(row).getBytes(StandardCharsets.UTF_8));
    }
  }
}
