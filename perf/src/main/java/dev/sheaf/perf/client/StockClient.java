package dev.sheaf.perf.client;

import java.net.URI;

/// One of the clients that users have, connected to one server.
public interface StockClient extends AutoCloseable {
  static StockClient open(String name, URI url, String password) throws Exception {
    return switch (name) {
      case "jdbc" -> new JdbcClient(url, password);
      case "java-adbc" -> new AdbcClient(url, password);
      default -> new PythonClient(name, url, password);
    };
  }

  /// Takes all of a table's rows into the client's own form, and counts them.
  long read(String table) throws Exception;

  /// Gets rows ready for [#write]: those of a table, or some that will be repeated.
  void hold(String table, long rows) throws Exception;

  /// Appends as many rows as it was told to hold.
  void write(String table) throws Exception;

  @Override
  void close();
}
