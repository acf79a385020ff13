package dev.sheaf.server.cli;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.net.HostSpecifier;
import com.google.common.net.InternetDomainName;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.ClusterSecret;
import dev.sheaf.server.cluster.ClusterOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of a server that has a cluster's secret.
final class JoinOptions {
  /// From the Flight SQL port to the one for other nodes.
  private static final int PEER_OFFSET = 2;

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      split = ",",
      description =
          "A node of the cluster to join, by its --port. It needs " + ClusterSecret.VARIABLE + ".")
  private List<String> seeds = List.of();

  @Option(
      names = "--advertise",
      paramLabel = "HOST",
      description =
          "The name by which other nodes and clients reach this one (default: --listen, or for all addresses, the machine's name).")
  private @Nullable String advertise;

  @Option(
      names = "--zone",
      paramLabel = "NAME",
      description = "The node's rack or zone. Replicas are spread over zones.")
  private String zone = "";

  @Option(
      names = "--replace-after",
      paramLabel = "SECONDS",
      description =
          "How long a node may be silent before its replicas are made again elsewhere (default: ${DEFAULT-VALUE}).")
  private long replaceAfter = ClusterOptions.USUAL_REPLACE_AFTER.toSeconds();

  @Option(
      names = "--copy-rate",
      paramLabel = "SIZE",
      converter = MemorySize.class,
      description =
          "The most that the node fetches each second for repair and balancing (default: 100m).")
  private long copyRate = ClusterOptions.USUAL_COPY_RATE;

  /// The others must be told a member's ports before it opens them, so those cannot be left to
  /// chance.
  int portFor(String listen, int given) {
    while (given == 0 && secret().isPresent()) {
      InetAddress address = Hosts.resolve(listen);
      try (ServerSocket first = new ServerSocket(0, 1, address)) {
        if (IntStream.rangeClosed(1, PEER_OFFSET)
            .allMatch(offset -> isFree(address, first.getLocalPort() + offset))) {
          return first.getLocalPort();
        }
      } catch (IOException e) {
        throw SheafException.from(e);
      }
    }
    return given;
  }

  /// Empty for a node that runs alone.
  Optional<ClusterOptions> toOptions(String listen, int port, boolean tls) {
    if (secret().isEmpty() && !seeds.isEmpty()) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "--join needs the cluster's secret in " + ClusterSecret.VARIABLE);
    }
    if (replaceAfter < 1) {
      throw new SheafException(ErrorCode.INVALID_INPUT, "--replace-after must be a second or more");
    }
    InetAddress address = Hosts.resolve(listen);
    return secret()
        .map(
            secret -> {
              String host = hostFor(listen);
              String own = HostAndPort.fromParts(host, port + PEER_OFFSET).toString();
              return new ClusterOptions(
                  new ClusterSecret(secret),
                  new InetSocketAddress(address, port + PEER_OFFSET),
                  own,
                  Address.url(tls || !address.isLoopbackAddress(), host, port).toString(),
                  zone,
                  seeds.stream()
                      .map(JoinOptions::peerAddress)
                      .filter(seed -> !seed.equals(own))
                      .toList(),
                  NodeOptions.password().orElse(null),
                  Duration.ofSeconds(replaceAfter),
                  copyRate);
            });
  }

  /// What other nodes give to `--join`, if they can.
  Optional<HostAndPort> joinAddress(String listen, int port) {
    return secret().map(_ -> HostAndPort.fromParts(hostFor(listen), port));
  }

  private String hostFor(String listen) {
    String host =
        advertise != null
            ? advertise
            : Hosts.resolve(listen).isAnyLocalAddress() ? Hosts.ownName() : listen;
    if (!HostSpecifier.isValid(host) && !InternetDomainName.isValid(host)) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "--advertise takes a host's name or address, with no port, not '%s'".formatted(host));
    }
    return host;
  }

  private static String peerAddress(String seed) {
    try {
      HostAndPort given =
          HostAndPort.fromString(seed.replaceFirst("^grpc(\\+\\w+)?://", ""))
              .withDefaultPort(Address.DEFAULT_PORT);
      return HostAndPort.fromParts(given.getHost(), given.getPort() + PEER_OFFSET).toString();
    } catch (IllegalArgumentException e) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "--join takes HOST:PORT, not '%s'".formatted(seed), e);
    }
  }

  private static Optional<String> secret() {
    return Optional.ofNullable(Strings.emptyToNull(System.getenv(ClusterSecret.VARIABLE)));
  }

  private static boolean isFree(InetAddress address, int port) {
    try (ServerSocket _ = new ServerSocket(port, 1, address)) {
      return true;
    } catch (IOException | IllegalArgumentException _) {
      return false;
    }
  }
}
