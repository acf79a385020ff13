package dev.sheaf.perf.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Stopwatch;
import dev.sheaf.exec.type.Field;
import dev.sheaf.perf.suite.Dialect;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.store.schema.Compression;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/// DuckDB in this process, on a database file.
public final class DuckDbEngine implements Engine {
  @Override
  public String name() {
    return "DuckDB";
  }

  @Override
  public Dialect dialect() {
    return Dialect.DUCKDB;
  }

  @Override
  public boolean offersZstd() {
    return false;
  }

  @Override
  public Instance start(Path folder, Limits limits) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(limits.threads()));
    settings.setProperty("memory_limit", limits.memoryMebibytes() + "MiB");
    settings.setProperty("autoinstall_known_extensions", "false");
    String url = "jdbc:duckdb:" + folder.resolve("suite.duckdb");
    Database database =
        new Database(DriverManager.getConnection(url, settings).unwrap(DuckDBConnection.class));
    database.update("SET TimeZone = 'UTC'");
    return database;
  }

  private record Database(DuckDBConnection connection) implements Instance {
    @Override
    public String version() throws SQLException {
      return connection.getMetaData().getDatabaseProductVersion();
    }

    @Override
    public void create(Table table, Compression compression) throws SQLException {
      checkArgument(compression == Compression.DEFAULT, "DuckDB chooses its own compression");
      update("CREATE TABLE %s (%s)".formatted(table.name(), Table.columns(table.fields())));
    }

    @Override
    public void write(Table rows, String key) throws SQLException {
      try (BufferAllocator allocator = new RootAllocator()) {
        updateFrom(new TableReader(rows, allocator), allocator, statementFor(rows, key));
      }
    }

    @Override
    public void insert(RowFile file) throws SQLException, IOException {
      Table table = file.table();
      String insert =
          "INSERT INTO %s SELECT * FROM %s%s".formatted(table.name(), source(file), order(table));
      if (file.format() == RowFile.Format.ARROW) {
        try (BufferAllocator allocator = new RootAllocator()) {
          updateFrom(file.batches(allocator), allocator, insert);
        }
      } else {
        update(insert);
      }
      update("CHECKPOINT");
    }

    private static String order(Table table) {
      return table.sortKey().isEmpty() ? "" : " ORDER BY " + table.sortKey();
    }

    private static String source(RowFile file) {
      return switch (file.format()) {
        case PARQUET -> "read_parquet(%s)".formatted(file.quotedPath());
        case ORC -> throw new IllegalArgumentException("DuckDB has no reader for ORC");
        case JSON -> "read_json(%s, columns = %s)".formatted(file.quotedPath(), columns(file));
        case CSV, CSV_GZ ->
            "read_csv(%s, auto_detect = false, header = true, allow_quoted_nulls = false, columns = %s)"
                .formatted(file.quotedPath(), columns(file));
        case ARROW -> "generated_rows";
      };
    }

    private static String columns(RowFile file) {
      return file.table().fields().stream()
          .map(field -> "'%s': '%s'".formatted(field.name(), field.type()))
          .collect(Collectors.joining(", ", "{", "}"));
    }

    /// Runs a statement that reads `generated_rows`. DuckDB pulls the record batches through
    /// Arrow's C interface, keeps their order, and closes the reader.
    private void updateFrom(ArrowReader batches, BufferAllocator allocator, String sql)
        throws SQLException {
      try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
        Data.exportArrayStream(allocator, batches, stream);
        connection.registerArrowStream("generated_rows", stream);
        update(sql);
        update("DROP VIEW generated_rows");
      }
    }

    @Override
    public Duration settle(Table table) throws SQLException {
      Stopwatch stopwatch = Stopwatch.createStarted();
      update("CHECKPOINT");
      return stopwatch.elapsed();
    }

    /// An upsert goes through the table's index if it has one, and is otherwise a join.
    private String statementFor(Table rows, String key) throws SQLException {
      if (key.isEmpty()) {
        return "INSERT INTO %s SELECT * FROM generated_rows%s"
            .formatted(rows.name(), rows.inOrder() ? "" : order(rows));
      }
      String indexed =
          "SELECT 1 FROM duckdb_tables() WHERE has_primary_key AND table_name = '%s'"
              .formatted(rows.name());
      if (!run(indexed).rows().isEmpty()) {
        return "INSERT OR REPLACE INTO %s SELECT * FROM generated_rows".formatted(rows.name());
      }
      String assignments =
          rows.fields().stream()
              .map(Field::name)
              .filter(name -> !name.equals(key))
              .map(name -> name + " = generated_rows." + name)
              .collect(Collectors.joining(", "));
      return "MERGE INTO %s USING generated_rows USING (%s) WHEN MATCHED THEN UPDATE SET %s WHEN NOT MATCHED THEN INSERT"
          .formatted(rows.name(), key, assignments);
    }

    @Override
    public void update(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }

    @Override
    public Answer run(String sql) throws SQLException {
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(sql)) {
        int columns = result.getMetaData().getColumnCount();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (result.next()) {
          List<@Nullable Object> row = new ArrayList<>(columns);
          for (int i = 1; i <= columns; i++) {
            row.add(plain(result, i));
          }
          rows.add(row);
        }
        return new Answer(rows);
      }
    }

    /// The driver's own classes as those of the JDK, and a map as its entries in order of their
    /// keys.
    private static @Nullable Object plain(ResultSet result, int column) throws SQLException {
      Object value = result.getObject(column);
      return switch (value) {
        case java.sql.Timestamp _ -> result.getObject(column, LocalDateTime.class);
        case java.sql.Blob _ -> result.getBytes(column);
        case null, default -> plain(value);
      };
    }

    private static @Nullable Object plain(@Nullable Object value) throws SQLException {
      return switch (value) {
        case java.sql.Array array -> plainItems((Object[]) array.getArray());
        case java.sql.Struct struct -> plainItems(struct.getAttributes());
        case Map<?, ?> map -> {
          List<Object> entries = new ArrayList<>();
          for (Map.Entry<?, ?> entry : new TreeMap<>(map).entrySet()) {
            entries.add(plainItems(entry.getKey(), entry.getValue()));
          }
          yield entries;
        }
        case java.sql.Timestamp time -> time.toLocalDateTime();
        case org.duckdb.JsonNode json -> new Answer.Json(json.toString());
        case null, default -> value;
      };
    }

    private static List<@Nullable Object> plainItems(@Nullable Object... items)
        throws SQLException {
      List<@Nullable Object> plain = new ArrayList<>();
      for (Object item : items) {
        plain.add(plain(item));
      }
      return plain;
    }

    @Override
    public ProcessHandle process() {
      return ProcessHandle.current();
    }

    @Override
    public void close() {
      try {
        connection.close();
      } catch (SQLException e) {
        throw new IllegalStateException("DuckDB did not close", e);
      }
    }
  }
}
