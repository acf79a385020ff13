package dev.sheaf.perf.client;

import dev.sheaf.perf.suite.Orders;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.server.access.RootPassword;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.adbc.core.AdbcConnection;
import org.apache.arrow.adbc.core.AdbcDatabase;
import org.apache.arrow.adbc.core.AdbcDriver;
import org.apache.arrow.adbc.core.AdbcException;
import org.apache.arrow.adbc.core.AdbcStatement;
import org.apache.arrow.adbc.core.BulkIngestMode;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlConnectionProperties;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlDriver;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;

/// Java's ADBC driver, whose bulk ingest is a prepared INSERT for each record batch.
@SuppressWarnings("try") // ADBC's close methods may throw anything.
final class AdbcClient implements StockClient {
  private static final int BATCH_ROWS = 50_000;

  private final BufferAllocator allocator = new RootAllocator();
  private final AdbcDatabase database;
  private final AdbcConnection connection;
  private long rows;

  AdbcClient(URI url, String password) throws AdbcException {
    Map<String, Object> options = new HashMap<>();
    AdbcDriver.PARAM_URI.set(options, url.toString());
    AdbcDriver.PARAM_USERNAME.set(options, RootPassword.USER);
    AdbcDriver.PARAM_PASSWORD.set(options, password);
    FlightSqlConnectionProperties.WITH_COOKIE_MIDDLEWARE.set(options, true);
    this.database = new FlightSqlDriver(allocator).open(options);
    this.connection = database.connect();
  }

  @Override
  public long read(String table) throws Exception {
    try (AdbcStatement statement = connection.createStatement()) {
      statement.setSqlQuery("SELECT * FROM " + table);
      try (AdbcStatement.QueryResult result = statement.executeQuery()) {
        long count = 0;
        while (result.getReader().loadNextBatch()) {
          count += result.getReader().getVectorSchemaRoot().getRowCount();
        }
        return count;
      }
    }
  }

  @Override
  public void hold(String table, long rows) {
    this.rows = rows;
  }

  /// The driver takes over each batch, so they are made as they go.
  @Override
  public void write(String table) throws Exception {
    Table orders = new Orders(rows).table(table, "");
    Table.Filler filler = orders.rows().get();
    for (long left = rows; left > 0; left -= BATCH_ROWS) {
      try (VectorSchemaRoot batch = VectorSchemaRoot.create(orders.schema(), allocator);
          AdbcStatement statement = connection.bulkIngest(table, BulkIngestMode.APPEND)) {
        filler.fill(batch, BATCH_ROWS);
        statement.bind(batch);
        statement.executeUpdate();
      }
    }
  }

  @Override
  public void close() {
    AutoCloseables.closeNoChecked(AutoCloseables.all(List.of(connection, database)));
  }
}
