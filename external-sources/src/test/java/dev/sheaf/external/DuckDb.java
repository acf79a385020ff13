package dev.sheaf.external;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/// The oracle.
public final class DuckDb implements AutoCloseable {
  private final Connection connection;

  public DuckDb() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    execute("SET autoinstall_known_extensions = false");
  }

  public static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /// These columns of a table expression, in the physical form of their Sheaf types.
  public List<List<Value>> rows(String from, List<Field> fields) throws SQLException {
    String columns = fields.stream().map(DuckDb::physical).collect(Collectors.joining(", "));
    List<List<Value>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + columns + " FROM " + from)) {
      while (result.next()) {
        List<Value> row = new ArrayList<>();
        for (Field field : fields) {
          row.add(value(result, row.size() + 1, field.type()));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static String physical(Field field) {
    String name = '"' + field.name().replace("\"", "\"\"") + '"';
    return switch (field.type().kind()) {
      case BOOLEAN -> name + "::INT";
      case DATE -> name + " - DATE '1970-01-01'";
      case TIME -> "epoch_us(" + name + "::TIME)";
      case DATETIME, TIMESTAMPTZ -> "epoch_us(" + name + ")";
      case FLOAT, DOUBLE -> name + "::DOUBLE";
      case VARBINARY -> "hex(" + name + ")";
      default -> name + "::VARCHAR";
    };
  }

  private static Value value(ResultSet result, int column, DataType type) throws SQLException {
    String text = result.getString(column);
    if (text == null) {
      return Value.NULL;
    }
    return switch (type.physical()) {
      case REAL -> Value.of(result.getDouble(column));
      case BYTES -> type.isText() ? Value.of(text) : Value.of(HexFormat.of().parseHex(text));
      case INTEGER ->
          Value.of(new BigDecimal(text).movePointRight(type.scale()).toBigIntegerExact());
    };
  }
}
