package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A year of a web shop's invoices gives the published answers through every client.
@Timeout(600)
class OnlineRetailTest {
  private static final Path INVOICES = Server.ROOT.resolve("../shared/data/online-retail");
  private static final Path PYTHON = Server.ROOT.resolve(".venv/bin/python");

  private static final List<String> QUERIES =
      List.of(
          """
          SELECT count(*), count(CustomerID), count(DISTINCT CustomerID), count(DISTINCT InvoiceNo),
                 count(DISTINCT Country), sum(Quantity), sum(Quantity * UnitPrice)
          FROM retail\
          """,
          """
          SELECT Country, sum(Quantity * UnitPrice) AS revenue
          FROM retail GROUP BY Country ORDER BY revenue DESC LIMIT 3\
          """);
  private static final List<String> ANSWERS =
      List.of(
          "541909,406829,4372,25900,38,5176450,9747747.934",
          "United Kingdom,8187806.364",
          "Netherlands,284661.540",
          "EIRE,263276.820");

  @Test
  void theAnswersAreRightBeforeAndAfterAKill(@TempDir Path data) throws Exception {
    assumeTrue(Files.isDirectory(INVOICES), INVOICES + " is absent");
    assumeTrue(
        Files.exists(PYTHON) || "true".equals(System.getenv("CI")), "bin/test makes " + PYTHON);
    try (Server server = new Server(data);
        Stream<Path> files = Files.list(INVOICES)) {
      List<String> load =
          new ArrayList<>(
              List.of(Server.SHEAF, "load", "--data", data.toString(), "--table", "retail"));
      files.map(Path::toString).filter(name -> name.endsWith(".csv")).sorted().forEach(load::add);
      assertThat(Server.run(load).getLast()).startsWith("Loaded 541,909 rows into retail");
      assertAnswers(server);
    }
    try (Server restarted = new Server(data)) {
      assertAnswers(restarted);
    }
  }

  private static void assertAnswers(Server server) throws Exception {
    String url = "grpc://" + server.address();
    List<String> jdbc = new ArrayList<>();
    List<String> commandLine = new ArrayList<>();
    List<String> adbc = new ArrayList<>();
    String script = Server.ROOT.resolve("client-examples/python/query_to_csv.py").toString();
    try (Connection connection = server.connect()) {
      for (String query : QUERIES) {
        jdbc.addAll(Server.query(connection, query));
        commandLine.addAll(
            csvRows(Server.SHEAF, "sql", "--url", url, "--format", "csv", "-c", query));
        adbc.addAll(csvRows(PYTHON.toString(), script, url, query));
      }
    }
    assertThat(commandLine).as("bin/sheaf sql").isEqualTo(ANSWERS);
    assertThat(jdbc).as("JDBC").isEqualTo(ANSWERS);
    assertThat(adbc).as("ADBC").isEqualTo(ANSWERS);
  }

  private static List<String> csvRows(String... command) throws Exception {
    return Server.run(List.of(command)).stream().skip(1).toList();
  }
}
