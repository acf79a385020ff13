package dev.sheaf.examples;

import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.adbc.core.AdbcConnection;
import org.apache.arrow.adbc.core.AdbcDatabase;
import org.apache.arrow.adbc.core.AdbcDriver;
import org.apache.arrow.adbc.core.AdbcStatement;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlConnectionProperties;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlDriver;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/// Creates a table, and reads a query's result as Arrow record batches.
public final class AdbcExample {
  private AdbcExample() {}

  /// Takes the server as `HOST:PORT`, and root's password from `SHEAF_PASSWORD`.
  @SuppressWarnings("try") // ADBC's close methods may throw anything.
  public static void main(String[] arguments) throws Exception {
    String server = arguments.length > 0 ? arguments[0] : "127.0.0.1:9408";
    Map<String, Object> options = new HashMap<>();
    AdbcDriver.PARAM_URI.set(options, "grpc://" + server);
    AdbcDriver.PARAM_USERNAME.set(options, "root");
    AdbcDriver.PARAM_PASSWORD.set(options, System.getenv("SHEAF_PASSWORD"));
    // Without cookies, the driver runs prepared statements and bulk ingests with no login.
    FlightSqlConnectionProperties.WITH_COOKIE_MIDDLEWARE.set(options, true);
    try (BufferAllocator memory = new RootAllocator();
        AdbcDatabase database = new FlightSqlDriver(memory).open(options);
        AdbcConnection connection = database.connect();
        AdbcStatement statement = connection.createStatement()) {
      statement.setSqlQuery(
          """
          DROP TABLE IF EXISTS example_squares;
          CREATE TABLE example_squares AS SELECT n, n * n AS square FROM generate_series(1, 9) t(n)
          """);
      statement.executeUpdate();
      statement.setSqlQuery("SELECT * FROM example_squares WHERE n > 7 ORDER BY n");
      statement.prepare();
      try (AdbcStatement.QueryResult result = statement.executeQuery()) {
        ArrowReader batches = result.getReader();
        while (batches.loadNextBatch()) {
          System.out.print(batches.getVectorSchemaRoot().contentToTSVString());
        }
      }
    }
  }
}
