package dev.sheaf.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.Folders;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.flight.FlightSqlServer;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.Sql;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Values on their way from the log or a segment, over the wire, to each format.
class PrintingTest {
  private static final String QUERY =
      "SELECT big, doc, words, prices, point FROM t ORDER BY big DESC";

  @TempDir private static Path folder;

  private static Node node;
  private static FlightSqlServer server;
  private static Connection client;

  @BeforeAll
  static void start() throws IOException {
    try (Node first = Node.start(Sql.config(folder.resolve("first")))) {
      new Sql(first)
          .update(
              """
              CREATE TABLE t (big LARGEINT, doc JSON, words ARRAY<VARCHAR>, prices MAP<INT, DOUBLE>,
                point STRUCT<day DATE, ok BOOLEAN>, users HLL, ids BITMAP);
              INSERT INTO t VALUES (-5, NULL, [], NULL, NULL, hll_hash(1), to_bitmap(7));
              ALTER TABLE t COMPACT;
              INSERT INTO t VALUES (170141183460469231731687303715884105727, parse_json('{"a": [1, "x"]}'),
                ['a\\tb', NULL], map(1, 0.5, 2, CAST('NaN' AS DOUBLE)), row('2026-09-01', true),
                hll_hash(2), to_bitmap(8))
              """);
      Folders.copy(folder.resolve("first"), folder.resolve("crashed"));
    }
    node = Node.start(Sql.config(folder.resolve("crashed")));
    RootPassword password = RootPassword.open(new AccessFolder(folder), "secret");
    InetAddress loopback = InetAddress.getLoopbackAddress();
    server = FlightSqlServer.start(node, node.openGate(password), loopback, 0, null);
    Address address =
        new Address(Address.url(false, loopback.getHostAddress(), server.port()), null);
    client = Connection.open(address, RootPassword.USER, "secret", () -> {});
  }

  @AfterAll
  static void stop() {
    client.close();
    server.close();
    node.close();
  }

  @Test
  void jsonNestsWhatIsNested() {
    assertThat(print(QUERY, JsonPrinter::new))
        .isEqualTo(
            """
            [
            {"big":170141183460469231731687303715884105727,"doc":{"a": [1, "x"]},"words":["a\\tb",null],\
            "prices":{"1":0.5,"2":"NaN"},"point":{"day":"2026-09-01","ok":true}},
            {"big":-5,"doc":null,"words":[],"prices":null,"point":null}
            ]
            """);
  }

  @Test
  void csvQuotesTheTextOfNestedValues() {
    assertThat(print("SELECT big, doc, prices FROM t ORDER BY big", CsvPrinter::new))
        .isEqualTo(
            """
            big,doc,prices
            -5,,
            170141183460469231731687303715884105727,"{""a"": [1, ""x""]}","{1:0.5,2:NaN}"
            """);
  }

  @Test
  void aTableAlignsLargeIntegersAsNumbers() {
    assertThat(
            print(
                "SELECT big AS large, words FROM t WHERE big < 0",
                out -> new TablePrinter(out, Integer.MAX_VALUE)))
        .contains("|    -5 | []    |");
  }

  @Test
  void sketchesSurviveAndPrintAsHexadecimal() {
    assertThat(client.query("SELECT hll_union_agg(users), bitmap_union_count(ids) FROM t"))
        .containsExactly(List.of("2", "2"));
    assertThat(client.query("SELECT users, ids FROM t").getFirst())
        .allMatch(cell -> cell.matches("([0-9A-F]{2})+"));
  }

  private static String print(String query, Function<PrintWriter, ResultPrinter> format) {
    StringWriter text = new StringWriter();
    client.execute(query, format.apply(new PrintWriter(text)));
    return text.toString();
  }
}
