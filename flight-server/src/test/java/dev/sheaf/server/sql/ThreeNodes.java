package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.Jvms;
import dev.sheaf.server.access.ClusterSecret;
import dev.sheaf.server.cli.Sheaf;
import dev.sheaf.server.cluster.ClusterOptions;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// A cluster whose first node is in this process, and whose others are servers of their own.
final class ThreeNodes implements AutoCloseable {
  private static final String SECRET = "known only to this test";
  private static final String HOST = "127.0.0.1";

  final Node first;
  final List<Process> others = new ArrayList<>();

  ThreeNodes(Path folder, NodeConfig config) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String clients = HOST + ":" + (port - 2);
    first =
        Node.start(
            config,
            new ClusterOptions(
                new ClusterSecret(SECRET),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                HOST + ":" + port,
                "grpc://" + clients,
                "",
                List.of(),
                "x",
                ClusterOptions.USUAL_REPLACE_AFTER,
                ClusterOptions.USUAL_COPY_RATE));
    for (String name : List.of("second", "third")) {
      ProcessBuilder command =
          Jvms.running(
              Sheaf.class,
              "server",
              "--data",
              folder.resolve(name).toString(),
              "--port",
              "0",
              "--memory",
              "1g",
              "--no-warm-up",
              "--join",
              clients);
      command.command().add(1, "-XX:TieredStopAtLevel=1");
      command.environment().put(ClusterSecret.VARIABLE, SECRET);
      others.add(command.redirectErrorStream(true).start());
    }
    for (Process other : others) {
      List<String> printed = new ArrayList<>();
      assertThat(
              other
                  .inputReader()
                  .lines()
                  .peek(printed::add)
                  .anyMatch(line -> line.contains("is ready")))
          .as("%s", printed)
          .isTrue();
    }
  }

  @Override
  public void close() {
    first.close();
    others.forEach(other -> other.destroyForcibly().onExit().join());
  }
}
