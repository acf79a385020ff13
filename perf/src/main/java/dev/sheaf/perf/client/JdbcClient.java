package dev.sheaf.perf.client;

import dev.sheaf.server.access.RootPassword;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.util.AutoCloseables;

/// Reads each value as an object, and writes prepared batches.
final class JdbcClient implements StockClient {
  private static final int BATCH_ROWS = 50_000;

  private final Connection connection;
  private final List<Object[]> held = new ArrayList<>();
  private long rows;

  JdbcClient(URI url, String password) throws SQLException {
    this.connection =
        DriverManager.getConnection(
            "jdbc:arrow-flight-sql://" + url.getAuthority() + "?useEncryption=false",
            RootPassword.USER,
            password);
  }

  @Override
  public long read(String table) throws SQLException {
    return query("SELECT * FROM " + table, _ -> {});
  }

  @Override
  public void hold(String table, long rows) throws SQLException {
    this.rows = rows;
    held.clear();
    var _ = query("SELECT * FROM " + table + " LIMIT " + BATCH_ROWS, row -> held.add(row.clone()));
  }

  @Override
  public void write(String table) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(held.getFirst().length, "?"));
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " VALUES (" + marks + ")")) {
      for (long left = rows; left > 0; left -= held.size()) {
        for (Object[] row : held.subList(0, (int) Math.min(left, held.size()))) {
          for (int column = 0; column < row.length; column++) {
            insert.setObject(column + 1, row[column]);
          }
          insert.addBatch();
        }
        insert.executeBatch();
      }
    }
  }

  @Override
  public void close() {
    AutoCloseables.closeNoChecked(connection);
  }

  private long query(String sql, Consumer<Object[]> consumer) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      Object[] row = new Object[result.getMetaData().getColumnCount()];
      long count = 0;
      for (; result.next(); count++) {
        for (int column = 0; column < row.length; column++) {
          row[column] = result.getObject(column + 1);
        }
        consumer.accept(row);
      }
      return count;
    }
  }
}
