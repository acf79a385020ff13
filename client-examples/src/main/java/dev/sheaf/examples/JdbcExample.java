package dev.sheaf.examples;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/// Creates a table, inserts a batch and runs a query with a parameter, through the stock driver.
public final class JdbcExample {
  private JdbcExample() {}

  /// Takes the server as `HOST:PORT`, and root's password from `SHEAF_PASSWORD`.
  public static void main(String[] arguments) throws SQLException {
    String server = arguments.length > 0 ? arguments[0] : "127.0.0.1:9408";
    String url = "jdbc:arrow-flight-sql://" + server + "?useEncryption=false";
    try (Connection connection =
        DriverManager.getConnection(url, "root", System.getenv("SHEAF_PASSWORD"))) {
      createOrders(connection);
      printTotals(connection);
    }
  }

  private static void createOrders(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate("DROP TABLE IF EXISTS example_orders");
      statement.executeUpdate(
          "CREATE TABLE example_orders (id INT, city VARCHAR, amount DECIMAL(8,2))");
    }
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO example_orders VALUES (?, ?, ?)")) {
      for (int id = 1; id <= 1000; id++) {
        insert.setInt(1, id);
        insert.setString(2, id % 4 == 0 ? "Lima" : "Oslo");
        insert.setBigDecimal(3, new BigDecimal("2.50"));
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private static void printTotals(Connection connection) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT city, sum(amount) FROM example_orders WHERE id > ? GROUP BY 1 ORDER BY 1")) {
      query.setInt(1, 600);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          System.out.println(rows.getString(1) + " " + rows.getBigDecimal(2));
        }
      }
    }
  }
}
