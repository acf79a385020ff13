package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.node.Node;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A slice of the sqllogictest corpus. `bin/sqllogictest` runs all of it.
class LogicCorpusTest {
  @Test
  void everyFailureOfASliceIsARuleOfTheDialect(@TempDir Path folder)
      throws IOException, URISyntaxException {
    try (Node node = Node.start(SqlClient.config(folder))) {
      LogicCorpus corpus = new LogicCorpus(node, 4);
      corpus.run("select\\d|evidence|(test/random/\\w+|/(delete|view|in)/10)/slt_good_1\\.test");
      assertThat(corpus.unexplained()).isEmpty();
      assertThat(corpus.passed()).isGreaterThan(7_000);
    }
  }

  @Test
  void aWrongAnswerFails(@TempDir Path folder) {
    LogicRecord record =
        LogicRecord.parse(List.of("query IR rowsort", "SELECT 2.7, 1 / 8", "----", "2", "0.125"))
            .getFirst();
    try (Node node = Node.start(SqlClient.config(folder))) {
      SqlClient client = new SqlClient(node.openSession());
      assertThat(record.check(client, record.sql())).isEmpty();
      assertThat(record.check(client, "SELECT 3, 1 / 8")).contains("got [3, 0.125] for [2, 0.125]");
      assertThat(record.check(client, "SELECT 2")).contains("1 columns");
    }
  }
}
