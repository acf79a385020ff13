package dev.sheaf.server.cli;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes a query's result, row by row.
interface ResultPrinter {
  default void start(List<Field> fields) {}

  /// The text that [#row] is to get for a value that is not NULL.
  default String cell(Value value, DataType type) {
    return ValueText.format(value, type);
  }

  /// Takes the values as text, with null for NULL.
  void row(List<@Nullable String> cells);

  /// Called now and then between rows. Throws if nobody reads the output any more.
  default void flush() {}

  /// Called once the query has succeeded.
  default void finish() {}
}
