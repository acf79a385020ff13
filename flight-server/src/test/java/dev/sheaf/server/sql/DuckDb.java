package dev.sheaf.server.sql;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/// The oracle: an in-memory DuckDB, set to Sheaf's order of NULLs.
final class DuckDb implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 20;

  private final Connection connection;

  /// A few queries ignore their timeout. The connection is then left to them.
  private boolean stuck;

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
      case LARGEINT -> "HUGEINT";
      case ARRAY -> typeName(type.fields().getFirst().type()) + "[]";
      case MAP, STRUCT ->
          type.fields().stream()
              .map(
                  each ->
                      (type.kind() == TypeKind.MAP ? "" : each.name() + " ")
                          + typeName(each.type()))
              .collect(Collectors.joining(", ", type.kind() + "(", ")"));
      default -> type.toString();
    };
  }

  /// Replaces any table of the same name.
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
          appender.append(
              value.isNull()
                  ? null
                  : column.type().isNested() ? json(value, column.type()) : column.text(value));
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
                            : (column.type().isNested() ? "$::JSON::" : "$::")
                                + typeName(column.type()))
                        .concat(" AS $")
                        .replace("$", column.sql()))
            .collect(
                Collectors.joining(
                    ", ",
                    "CREATE OR REPLACE TABLE " + table.name() + " AS SELECT ",
                    " FROM texts")));
  }

  /// The answer to a query, as the values that the given fields would hold.
  List<List<Value>> query(String sql, List<Field> fields) throws SQLException {
    String columns = fields.stream().map(DuckDb::readable).collect(Collectors.joining(", "));
    FutureTask<List<List<Value>>> answer =
        new FutureTask<>(() -> read("SELECT " + columns + " FROM (" + sql + ")", fields));
    Thread.ofPlatform().daemon().start(answer);
    try {
      return Uninterruptibles.getUninterruptibly(answer, Duration.ofSeconds(2 * PATIENCE_SECONDS));
    } catch (ExecutionException e) {
      Throwables.throwIfInstanceOf(e.getCause(), SQLException.class);
      throw new IllegalStateException(e);
    } catch (TimeoutException e) {
      stuck = true;
      throw new SQLException("DuckDB does not stop", e);
    }
  }

  private List<List<Value>> read(String sql, List<Field> fields) throws SQLException {
    List<List<Value>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(PATIENCE_SECONDS);
      ResultSet result = statement.executeQuery(sql);
      while (result.next()) {
        List<Value> row = new ArrayList<>();
        for (Field field : fields) {
          row.add(value(result.getObject(row.size() + 1), field.type(), /* isElement= */ false));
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
          case ARRAY, MAP, STRUCT -> "$";
          default -> "$::VARCHAR";
        };
    return form.replace("$", field.name());
  }

  /// An element of a nested value has not been made [#readable].
  private static Value value(@Nullable Object read, DataType type, boolean isElement)
      throws SQLException {
    return switch (read) {
      case null -> Value.NULL;
      case Array array -> nested(Arrays.asList((Object[]) array.getArray()), type);
      case Struct struct -> nested(Arrays.asList(struct.getAttributes()), type);
      case Map<?, ?> map ->
          nested(
              map.entrySet().stream()
                  .flatMap(each -> Stream.of(each.getKey(), each.getValue()))
                  .toList(),
              type);
      case Boolean flag -> Value.of(flag);
      case String text when isElement -> Value.of(text);
      default -> parse(read.toString(), type);
    };
  }

  private static Value nested(List<?> read, DataType type) throws SQLException {
    List<Value> elements = new ArrayList<>();
    for (Object element : read) {
      Field field = type.fields().get(elements.size() % type.fields().size());
      elements.add(value(element, field.type(), /* isElement= */ true));
    }
    return NestedValues.of(type, elements);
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

  /// Generated strings hold nothing that JSON escapes.
  private static String json(Value value, DataType type) {
    if (value.isNull() || !type.isNested()) {
      return value instanceof Value.Bytes text
          ? '"' + text.text() + '"'
          : value.isNull() ? "null" : String.valueOf(value.asLong());
    }
    List<String> parts = new ArrayList<>();
    for (Value element : NestedValues.elements(value, type)) {
      Field field = type.fields().get(parts.size() % type.fields().size());
      String name = type.kind() == TypeKind.STRUCT ? '"' + field.name() + "\":" : "";
      parts.add(name + json(element, field.type()));
    }
    return switch (type.kind()) {
      case ARRAY -> "[" + String.join(",", parts) + "]";
      default ->
          Lists.partition(parts, type.kind() == TypeKind.MAP ? 2 : 1).stream()
              .map(entry -> String.join(":", entry))
              .collect(Collectors.joining(",", "{", "}"));
    };
  }

  void execute(String sql) throws SQLException {
    if (stuck) {
      throw new SQLException("DuckDB is stuck");
    }
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(PATIENCE_SECONDS);
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    if (!stuck) {
      connection.close();
    }
  }
}
