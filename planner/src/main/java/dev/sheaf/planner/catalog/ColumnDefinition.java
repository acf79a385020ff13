package dev.sheaf.planner.catalog;

import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A table's column.
///
/// @param id what segments, indexes and keys know the column by; never reused within a table
/// @param defaultSql the expression that fills the column when a write leaves it out
/// @param comment empty if there is none
/// @param autoIncrementFrom the first number to give a row that has none, or 0 to give none
public record ColumnDefinition(
    int id,
    String name,
    DataType type,
    boolean nullable,
    @Nullable String defaultSql,
    String comment,
    ColumnMerge merge,
    long autoIncrementFrom,
    ColumnOrigin origin) {
  public static final ColumnDefinition ROW_ID =
      new ColumnDefinition(HiddenColumns.ROW_ID, "row id", DataType.BIGINT, false, null, "");

  public ColumnDefinition(
      int id,
      String name,
      DataType type,
      boolean nullable,
      @Nullable String defaultSql,
      String comment) {
    this(id, name, type, nullable, defaultSql, comment, ColumnMerge.NONE, 0, ColumnOrigin.NULL);
  }

  public Field field() {
    return new Field(name, type, nullable);
  }

  public boolean isAutoIncrement() {
    return autoIncrementFrom > 0;
  }

  /// Whether this column has one of the ids, or took the place of one that had.
  public boolean isOrWas(Set<Integer> ids) {
    boolean found = ids.contains(id);
    for (ColumnOrigin each = origin;
        each instanceof ColumnOrigin.Converted earlier;
        each = earlier.origin()) {
      found |= ids.contains(earlier.columnId());
    }
    return found;
  }

  public ColumnDefinition withField(Field field) {
    return new ColumnDefinition(
        id,
        field.name(),
        field.type(),
        field.nullable(),
        defaultSql,
        comment,
        merge,
        autoIncrementFrom,
        origin);
  }

  public ColumnDefinition withOrigin(int newId, ColumnOrigin earlier) {
    return new ColumnDefinition(
        newId, name, type, nullable, defaultSql, comment, merge, autoIncrementFrom, earlier);
  }
}
