package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.server.node.Node;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The runner must fail when an answer is wrong.
class SqlCaseTest {
  @Test
  void reportsEveryKindOfWrongAnswer(@TempDir Path folder) {
    List<String> wrong =
        List.of(
            "SELECT 1; -- => 2",
            "SELECT 1; -- => empty",
            "SELECT 1; -- => error",
            "SELECT nothing;",
            "SELECT nothing; -- => error SYNTAX_ERROR",
            "SELECT nothing; -- => error NOT_FOUND: other words",
            "SELECT * FROM generate_series(1, 2) ORDER BY 1; -- => 2;1",
            "SELECT * FROM generate_series(1, 2); -- => 1;2;2");
    try (Node node = Node.start(SqlClient.config(folder))) {
      SqlClient client = new SqlClient(node.openSession());
      for (String line : wrong) {
        SqlCase parsed = SqlCase.parse("example.sql", List.of("", line)).getFirst();
        assertThatThrownBy(() -> parsed.check(client, () -> {}), line)
            .isInstanceOf(AssertionError.class)
            .hasMessageStartingWith("example.sql:2");
      }
    }
  }
}
