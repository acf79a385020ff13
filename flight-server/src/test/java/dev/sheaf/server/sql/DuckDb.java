package dev.sheaf.server.sql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/// The oracle: an in-memory DuckDB, set to Sheaf's order of NULLs.
final class DuckDb implements AutoCloseable {
  private final Connection connection;

  DuckDb() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    execute(
        """
        SET autoinstall_known_extensions = false;
        SET threads = 1;
        SET TimeZone = 'UTC';
        SET default_null_order = 'nulls_first_on_asc_last_on_desc';
        PRAGMA disable_optimizer
        """);
  }

  static String typeName(DataType type) {
    return switch (type.kind()) {
      case VARBINARY -> "BLOB";
      case VARCHAR -> "VARCHAR";
      default -> type.toString();
    };
  }

  /// Replaces the table `t`.
  void load(RandomTable table) throws SQLException {
    List<RandomColumn> columns = table.columns();
    execute(
        columns.stream()
            .map(column -> column.sql() + " VARCHAR")
            .collect(Collectors.joining(", ", "CREATE OR REPLACE TABLE texts (", ")")));
    try (DuckDBAppender appender =
        connection.unwrap(DuckDBConnection.class).createAppender("texts")) {
      for (int row = 0; row < table.rows(); row++) {
        appender.beginRow();
        for (RandomColumn column : columns) {
          Value value = column.values().get(row);
          appender.append(value.isNull() ? null : column.text(value));
        }
        appender.endRow();
      }
    }
    execute(
        columns.stream()
            .map(
                column ->
                    (column.type().kind() == TypeKind.VARBINARY
                            ? "encode($)"
                            : "$::" + typeName(column.type()))
                        .concat(" AS $")
                        .replace("$", column.sql()))
            .collect(
                Collectors.joining(", ", "CREATE OR REPLACE TABLE t AS SELECT ", " FROM texts")));
  }

  /// The answer to a query, as the values that the given fields would hold.
  List<List<Value>> query(String sql, List<Field> fields) throws SQLException {
    String columns = fields.stream().map(DuckDb::readable).collect(Collectors.joining(", "));
    List<List<Value>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + columns + " FROM (" + sql + ")")) {
      while (result.next()) {
        List<Value> row = new ArrayList<>();
        for (Field field : fields) {
          String text = result.getString(row.size() + 1);
          row.add(text == null ? Value.NULL : parse(text, field.type()));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static String readable(Field field) {
    String form =
        switch (field.type().kind()) {
          case BOOLEAN -> "$::INTEGER";
          case FLOAT, DOUBLE -> "$::DOUBLE";
          case DATE -> "$ - DATE '1970-01-01'";
          case DATETIME, TIMESTAMPTZ, TIME -> "epoch_us($)";
          case CHAR, VARCHAR, VARBINARY -> "hex($)";
          default -> "$::VARCHAR";
        };
    return form.replace("$", field.name());
  }

  private static Value parse(String text, DataType type) {
    return switch (type.physical()) {
      case REAL -> Value.of(Double.parseDouble(text));
      case BYTES -> Value.of(HexFormat.of().parseHex(text));
      case INTEGER ->
          Value.of(
              new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue());
    };
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
