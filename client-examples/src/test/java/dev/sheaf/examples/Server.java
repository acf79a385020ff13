package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A real `bin/sheaf server` on a free loopback port.
final class Server implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("sheaf.root"));
  static final String SHEAF = ROOT.resolve("bin/sheaf").toString();
  static final String PASSWORD = "open: sesame";

  private static final Pattern ADDRESS = Pattern.compile("grpc://(\\S+)");

  private final Process process;
  private final String address;

  Server(Path data) throws IOException {
    process =
        start(List.of(SHEAF, "server", "--data", data.toString(), "--port", "0", "--memory", "1g"));
    address =
        process
            .inputReader()
            .lines()
            .map(ADDRESS::matcher)
            .filter(Matcher::find)
            .findFirst()
            .orElseThrow()
            .group(1);
  }

  /// Runs a program that must succeed, and returns the lines that it printed.
  static List<String> run(List<String> command) throws IOException, InterruptedException {
    Process process = start(command);
    List<String> output = process.inputReader(StandardCharsets.UTF_8).lines().toList();
    assertThat(process.waitFor()).as("The exit code of %s", command).isZero();
    return output;
  }

  /// A query's rows, each as its values joined by commas.
  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (result) {
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          cells.add(result.getString(column));
        }
        rows.add(String.join(",", cells));
      }
    }
    return rows;
  }

  /// As `HOST:PORT`.
  String address() {
    return address;
  }

  String jdbcUrl() {
    return "jdbc:arrow-flight-sql://" + address + "?useEncryption=false";
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl(), "root", PASSWORD);
  }

  /// Is `kill -9`.
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("SHEAF_PASSWORD", PASSWORD);
    return builder.start();
  }
}
