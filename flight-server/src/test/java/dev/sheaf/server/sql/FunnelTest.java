package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.node.Node;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FunnelTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void everyRowIsInOneStep(int threads, @TempDir Path folder) {
    try (Node node = Node.start(SqlClient.config(folder))) {
      assertThat(Funnels.check(node, "max_threads = " + threads)).isEmpty();
    }
  }
}
