package dev.sheaf.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.Certificate;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.flight.FlightSqlServer;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @TempDir Path data;

  @Test
  void onlyAClientThatTrustsTheGeneratedCertificateConnects() {
    AccessFolder access = new AccessFolder(data);
    try (Node node = Node.start(NodeConfig.of(data))) {
      Certificate certificate =
          Certificate.generated(access, Hosts.namesOfThisMachine("127.0.0.1"));
      Certificate another =
          Certificate.generated(new AccessFolder(data.resolve("another")), List.of("localhost"));
      RootPassword root = RootPassword.open(access, null);
      String password = RootPassword.generated(access).orElseThrow();
      try (var server =
          FlightSqlServer.start(
              node, node.openGate(root), Hosts.resolve("127.0.0.1"), 0, certificate)) {
        URI secure = Address.url(true, "localhost", server.port());
        try (var trusting =
            Connection.open(new Address(secure, certificate.chain()), "root", password, () -> {})) {
          assertThat(trusting.query("SELECT 6 * 7")).containsExactly(List.of("42"));
        }
        for (Address wrong :
            List.of(
                new Address(secure, null),
                new Address(secure, another.chain()),
                new Address(Address.url(false, "localhost", server.port()), null))) {
          assertThatThrownBy(() -> Connection.open(wrong, "root", password, () -> {}))
              .hasMessageStartingWith("The connection to " + wrong.url() + " failed");
        }
      }
    }
  }

  @Test
  void aGeneratedCertificateIsKept() throws IOException {
    AccessFolder access = new AccessFolder(data);
    String first = Files.readString(Certificate.generated(access, List.of("a.example")).chain());
    assertThat(Certificate.generated(access, List.of("b.example")).chain()).hasContent(first);
  }
}
