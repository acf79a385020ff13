package dev.sheaf.server.embedded;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.warm.KernelWarmUp;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.flight.FlightSqlServer;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import dev.sheaf.server.statement.Cancellation;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;

/// A node in this process, with a Flight SQL port on loopback. The JVM needs the flags of
/// `bin/jvm.options`.
public final class EmbeddedSheaf implements AutoCloseable {
  /// It tells of each of its steps. A level lasts only while its logger is held.
  private static final Logger RATIS_LOG = Logger.getLogger("org.apache.ratis");

  private final Node node;
  private final FlightSqlServer flight;

  private EmbeddedSheaf(Node node, FlightSqlServer flight) {
    this.node = node;
    this.flight = flight;
  }

  /// Opens a data folder, or makes it, with a gigabyte of memory.
  ///
  /// @param password root's, if the folder is new
  public static EmbeddedSheaf start(Path dataFolder, String password) {
    return start(NodeConfig.of(dataFolder).withMemory(1L << 30), password);
  }

  /// Likewise, with any settings.
  public static EmbeddedSheaf start(NodeConfig config, String password) {
    checkArgument(!password.isEmpty(), "The password is empty");
    if (RATIS_LOG.getLevel() == null) {
      RATIS_LOG.setLevel(Level.WARNING);
    }
    Node node = Node.start(config);
    try {
      Gate gate = node.openGate(RootPassword.open(new AccessFolder(config.dataFolder()), password));
      KernelWarmUp.startOnce();
      return new EmbeddedSheaf(
          node, FlightSqlServer.start(node, gate, InetAddress.getLoopbackAddress(), 0, null));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /// For ADBC and Flight clients.
  public URI url() {
    return URI.create(
        "grpc://"
            + HostAndPort.fromParts(
                InetAddress.getLoopbackAddress().getHostAddress(), flight.port()));
  }

  public String jdbcUrl() {
    return "jdbc:arrow-flight-sql://" + url().getAuthority() + "?useEncryption=false";
  }

  /// Runs a script as root, in a new session, and returns the rows that it wrote.
  @CanIgnoreReturnValue
  public long execute(String script) {
    return node.openSession().update(script, new Cancellation());
  }

  @Override
  public void close() {
    try (node) {
      flight.close();
    }
  }
}
