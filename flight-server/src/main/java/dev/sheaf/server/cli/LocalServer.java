package dev.sheaf.server.cli;

import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.warm.KernelWarmUp;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.Certificate;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.cluster.ClusterOptions;
import dev.sheaf.server.flight.FlightSqlServer;
import dev.sheaf.server.http.HttpServer;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A node in this process with its Flight SQL port: all of `server`, and what the other commands
/// connect to when no server holds their folder.
final class LocalServer implements AutoCloseable {
  private static final Duration KERNELS_WAIT = Duration.ofSeconds(4);
  private static final Duration QUIET = Duration.ofMillis(200);

  private final Node node;
  private final FlightSqlServer flight;
  private final AccessFolder access;
  private final Gate gate;
  private final Address address;
  private final WarmUp warmUp;
  private final Thread kernels;
  private final InetAddress listen;
  private final @Nullable Certificate certificate;
  private @Nullable HttpServer http;

  private LocalServer(
      Node node,
      FlightSqlServer flight,
      AccessFolder access,
      Gate gate,
      Address address,
      InetAddress listen,
      @Nullable Certificate certificate,
      WarmUp warmUp) {
    this.listen = listen;
    this.certificate = certificate;
    this.node = node;
    this.flight = flight;
    this.access = access;
    this.gate = gate;
    this.address = address;
    this.warmUp = warmUp;
    this.kernels = warmKernels(node);
  }

  /// @param tls whether loopback gets TLS too
  /// @param given the certificate to serve, or null to make one if need be
  /// @param cluster null to run alone
  /// @throws FolderInUseException if another node holds the folder
  static LocalServer start(
      NodeConfig config,
      String host,
      int port,
      boolean tls,
      @Nullable Certificate given,
      @Nullable ClusterOptions cluster) {
    InetAddress listen = Hosts.resolve(host);
    Node node = Node.start(config, cluster);
    try {
      Logs.moveTo(config.dataFolder());
      AccessFolder access = new AccessFolder(config.dataFolder());
      Address.withdraw(access);
      Gate gate = node.openGate(RootPassword.open(access, NodeOptions.password().orElse(null)));
      Certificate certificate =
          given != null || (listen.isLoopbackAddress() && !tls)
              ? given
              : certify(access, Hosts.namesOfThisMachine(host), cluster);
      FlightSqlServer flight = FlightSqlServer.start(node, gate, listen, port, certificate);
      URI url =
          Address.url(
              certificate != null, listen.isAnyLocalAddress() ? "localhost" : host, flight.port());
      return new LocalServer(
          node,
          flight,
          access,
          gate,
          new Address(url, certificate == null ? null : certificate.trusted()),
          listen,
          certificate,
          new WarmUp(node, config.dataFolder().resolve("warm-up.tmp")));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  private static Certificate certify(
      AccessFolder access, Set<String> names, @Nullable ClusterOptions cluster) {
    return cluster == null
        ? Certificate.generated(access, names)
        : Certificate.issued(
            access,
            cluster.secret().ofServers(),
            Sets.union(names, Set.of(HostAndPort.fromString(cluster.address()).getHost())));
  }

  /// For a while it stands aside for statements, since many a process has only a few.
  private static Thread warmKernels(Node node) {
    long impatient = System.nanoTime() + KERNELS_WAIT.toNanos();
    return KernelWarmUp.start(
        () -> {
          while (!node.isIdleFor(QUIET) && System.nanoTime() - impatient < 0) {
            Uninterruptibles.sleepUninterruptibly(QUIET.dividedBy(4));
          }
        });
  }

  Address address() {
    return address;
  }

  String lend(InputFile file) {
    return node.loads().lend(file);
  }

  /// Opens the HTTP port, and returns its address.
  ///
  /// @param port 0 for any that is free
  URI serveHttp(int port) {
    http = HttpServer.start(node, gate, listen, port, certificate);
    URI url =
        URI.create(
            (certificate == null ? "http://" : "https://")
                + HostAndPort.fromString(address.url().getHost()).withDefaultPort(http.port()));
    node.setHttpUrl(url);
    node.timeline().start();
    return url;
  }

  /// Marks the start of a long life: other commands on this folder now connect here.
  void stay() {
    address.publish(access);
  }

  /// Takes no new calls, and gives those under way so long to end.
  void drain(Duration patience) {
    Address.withdraw(access);
    CompletableFuture<?> requests =
        http == null ? CompletableFuture.completedFuture(null) : http.drain();
    CompletableFuture<?> inTime =
        requests.copy().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS);
    try {
      flight.drain(patience);
      inTime.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /// In the background. It would not pay off within a single command.
  void warmUp() {
    warmUp.start(kernels);
  }

  @Override
  public void close() {
    try (node;
        flight;
        HttpServer _ = http;
        warmUp) {
      Address.withdraw(access);
    }
  }
}
