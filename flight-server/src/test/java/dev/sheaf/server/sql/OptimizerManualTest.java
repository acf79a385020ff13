package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sheaf.planner.Planner;
import dev.sheaf.server.node.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The plan in the optimizer's manual is the one that the statistics of real rows lead to.
class OptimizerManualTest {
  @Test
  void theManualShowsTheRealPlan(@TempDir Path folder) throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("sheaf.root"), "docs/optimizer.md"));
    List<String> blocks = Splitter.onPattern("```\\w*\n").splitToList(manual);
    try (Node node = Node.start(SqlClient.config(folder))) {
      SqlClient client = new SqlClient(node.openSession());
      List<String> statements = Planner.split(blocks.get(1));
      statements.subList(0, statements.size() - 1).forEach(client::run);
      assertThat(client.run(statements.getLast()).lines())
          .isEqualTo(blocks.get(3).lines().toList());
    }
  }
}
