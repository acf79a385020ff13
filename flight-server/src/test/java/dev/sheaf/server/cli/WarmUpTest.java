package dev.sheaf.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
  @TempDir Path data;

  @Test
  void everyStatementRunsAndNothingIsLeft() throws IOException {
    Path scratch = data.resolve("warm-up");
    Files.createDirectories(scratch);
    Files.writeString(scratch.resolve("left by a crash"), "");
    try (Node node = Node.start(NodeConfig.of(data.resolve("node")).withMemory(1 << 30));
        WarmUp warmUp = new WarmUp(node, scratch)) {
      long used = node.budget().used();

      warmUp.exercise(1, 1);

      assertThat(scratch).doesNotExist();
      assertThat(node.budget().used()).isEqualTo(used);
      assertThat(node.openSession().tables("main")).isEmpty();
    }
  }
}
