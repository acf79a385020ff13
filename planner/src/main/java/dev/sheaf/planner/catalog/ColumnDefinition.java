package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import org.jspecify.annotations.Nullable;

/// A table's column.
///
/// @param id what segments, indexes and keys know the column by; never reused within a table
/// @param defaultSql the expression that fills the column when a write leaves it out
/// @param comment empty if there is none
public record ColumnDefinition(
    int id,
    String name,
    DataType type,
    boolean nullable,
    @Nullable String defaultSql,
    String comment) {

  public Field field() {
    return new Field(name, type, nullable);
  }
}
