package dev.sheaf.server.cli;

import dev.sheaf.exec.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes a query's result, row by row.
interface ResultPrinter {
  default void start(List<Field> fields) {}

  /// Takes the values as text, with null for NULL.
  void row(List<@Nullable String> cells);

  /// Called now and then between rows. Throws if nobody reads the output any more.
  default void flush() {}

  /// Called once the query has succeeded.
  default void finish() {}
}
