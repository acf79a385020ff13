package dev.sheaf.perf.engine;

import dev.sheaf.perf.suite.Table;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/// DuckDB in this process, on a database file.
public final class DuckDbEngine implements Engine {
  @Override
  public String name() {
    return "DuckDB";
  }

  @Override
  public Instance start(Path folder, Limits limits) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(limits.threads()));
    settings.setProperty("memory_limit", limits.memoryMebibytes() + "MiB");
    settings.setProperty("autoinstall_known_extensions", "false");
    String url = "jdbc:duckdb:" + folder.resolve("suite.duckdb");
    return new Database(DriverManager.getConnection(url, settings).unwrap(DuckDBConnection.class));
  }

  private record Database(DuckDBConnection connection) implements Instance {
    @Override
    public String version() throws SQLException {
      return connection.getMetaData().getDatabaseProductVersion();
    }

    /// DuckDB pulls the record batches through Arrow's C interface, and keeps their order.
    @Override
    public void load(Table table) throws SQLException {
      String columns =
          table.fields().stream()
              .map(
                  field ->
                      field.name() + " " + field.type() + (field.nullable() ? "" : " NOT NULL"))
              .collect(Collectors.joining(", "));
      try (BufferAllocator allocator = new RootAllocator();
          ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
          Statement statement = connection.createStatement()) {
        Data.exportArrayStream(allocator, new TableReader(table, allocator), stream);
        connection.registerArrowStream("generated_rows", stream);
        statement.execute("CREATE TABLE %s (%s)".formatted(table.name(), columns));
        statement.execute("INSERT INTO %s SELECT * FROM generated_rows".formatted(table.name()));
        statement.execute("DROP VIEW generated_rows");
        statement.execute("CHECKPOINT");
      }
    }

    @Override
    public Answer run(String sql) throws SQLException {
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(sql)) {
        boolean[] timestamps = new boolean[result.getMetaData().getColumnCount()];
        for (int i = 0; i < timestamps.length; i++) {
          timestamps[i] = result.getMetaData().getColumnType(i + 1) == Types.TIMESTAMP;
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (result.next()) {
          List<@Nullable Object> row = new ArrayList<>(timestamps.length);
          for (int i = 1; i <= timestamps.length; i++) {
            row.add(
                timestamps[i - 1] ? result.getObject(i, LocalDateTime.class) : result.getObject(i));
          }
          rows.add(row);
        }
        return new Answer(rows);
      }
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
