package dev.sheaf.planner.bind;

import com.google.errorprone.annotations.FormatMethod;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionSchedule;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// What must hold between the parts of a table's definition, however it came about.
final class TableChecks {
  private final TableDefinition table;

  private TableChecks(TableDefinition table) {
    this.table = table;
  }

  static TableDefinition checked(TableDefinition table, Instant now) {
    TableChecks checks = new TableChecks(table);
    checks.checkNames();
    table.columns().forEach(checks::checkMerge);
    checks.checkKey();
    checks.checkAutoIncrement();
    var _ = new PartitionSchedule(table, now);
    return table;
  }

  static void checkColumnCount(int count) {
    if (count == 0 || count > TableDefinition.MAX_COLUMNS) {
      throw new SheafException(
          count == 0 ? ErrorCode.INVALID_STATEMENT : ErrorCode.LIMIT_EXCEEDED,
          "A table has 1 to %d columns, not %d".formatted(TableDefinition.MAX_COLUMNS, count));
    }
  }

  private void checkNames() {
    checkColumnCount(table.columns().size());
    Set<String> names = new HashSet<>();
    for (ColumnDefinition column : table.columns()) {
      require(
          names.add(Names.key(CatalogNames.checked(column.name(), "column"))),
          "Two columns are named %s",
          column.name());
    }
  }

  private void checkMerge(ColumnDefinition column) {
    boolean isValue =
        table.model() == KeyModel.AGGREGATE && !table.key().columnIds().contains(column.id());
    if (isValue) {
      require(
          column.merge() != ColumnMerge.NONE,
          "Column %s is not in the AGGREGATE KEY, so it needs SUM, MIN, MAX, REPLACE,"
              + " REPLACE_IF_NOT_NULL, HLL_UNION or BITMAP_UNION",
          column.name());
    } else {
      require(
          column.merge() == ColumnMerge.NONE,
          "Column %s takes no %s, which is for the values of an AGGREGATE KEY table",
          column.name(),
          column.merge());
    }
    if (!column.merge().takes(column.type())) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH,
          "Column %s is %s, which %s cannot merge"
              .formatted(column.name(), column.type(), column.merge()));
    }
  }

  private void checkKey() {
    TableKey key = table.key();
    if (table.model().hasUniqueKeys()) {
      require(!key.columnIds().isEmpty(), "An AGGREGATE KEY table needs a key column");
      requireInKey(table.partitioning().columnIds(), "Partition");
    }
    if (table.model() == KeyModel.AGGREGATE) {
      requireInKey(table.distribution().columnIds(), "Bucket");
    }
    require(
        key.sequence().isEmpty()
            || (table.model().replacesRows()
                && !key.columnIds().contains(key.sequence().getFirst())),
        "A sequence column is one outside the key of a UNIQUE KEY or PRIMARY KEY table");
    require(
        !table.options().rowCopy() || table.model().hasUniqueKeys(),
        "store_row_column speeds up lookups by key, which a DUPLICATE KEY table does not have");
  }

  private void requireInKey(List<Integer> ids, String role) {
    for (int id : ids) {
      require(
          table.key().columnIds().contains(id),
          "%s column %s must be part of the %s KEY",
          role,
          table.column(id).name(),
          table.model());
    }
  }

  private void checkAutoIncrement() {
    List<ColumnDefinition> counted =
        table.columns().stream().filter(ColumnDefinition::isAutoIncrement).toList();
    require(counted.size() <= 1, "A table has at most one AUTO_INCREMENT column");
    for (ColumnDefinition column : counted) {
      require(
          column.type().isInteger()
              && !column.type().isWide()
              && column.defaultSql() == null
              && column.merge() == ColumnMerge.NONE,
          "Column %s is AUTO_INCREMENT, so it must be an integer up to BIGINT, with no DEFAULT"
              + " and no aggregation",
          column.name());
    }
  }

  @FormatMethod
  private static void require(boolean holds, String problem, Object... arguments) {
    if (!holds) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, problem.formatted(arguments));
    }
  }
}
