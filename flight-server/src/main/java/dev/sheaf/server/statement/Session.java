package dev.sheaf.server.statement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A connection's current database and settings. Its statements may run at the same time. It holds
/// nothing that needs closing, and every method fails with a [SheafException].
public interface Session {
  String database();

  void use(String database);

  /// Parses and checks one statement.
  PreparedStatement prepare(String sql);

  /// The statements of a script, in order, without their semicolons.
  static List<String> split(String script) {
    throw new UnsupportedOperationException();
  }

  /// Runs each statement of a script in turn, and stops at the first that fails.
  ///
  /// @return the rows written
  long update(String script, Cancellation cancellation);

  /// Loads an upload into a table, matching columns by name.
  ///
  /// @param database null for the current one
  /// @return the rows written
  long ingest(
      @Nullable String database,
      String table,
      IngestMode mode,
      Upload upload,
      Cancellation cancellation);

  /// The names of all databases, in order.
  List<String> databases();

  /// A database's tables in order of name, or none if there is no such database.
  List<TableListing> tables(String database);
}
