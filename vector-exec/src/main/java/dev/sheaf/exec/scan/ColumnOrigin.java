package dev.sheaf.exec.scan;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;

/// What a column holds in rows that were stored before it existed.
public sealed interface ColumnOrigin {
  ColumnOrigin NULL = new Filled(Value.NULL);

  /// The same value in every row.
  record Filled(Value value) implements ColumnOrigin {}

  /// The values of a column that it replaced, under a cast that cannot fail.
  record Converted(int columnId, DataType type, ColumnOrigin origin) implements ColumnOrigin {}
}
