package dev.sheaf.server.cli;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.Certificate;
import dev.sheaf.server.access.ClusterSecret;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.cluster.ClusterOptions;
import dev.sheaf.server.node.FolderInUseException;
import dev.sheaf.server.node.Node;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "server", description = "Run a node, until it is interrupted or terminated.")
final class ServerCommand implements Callable<Integer> {
  @Mixin private NodeOptions node = new NodeOptions();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "The Flight SQL port (default: ${DEFAULT-VALUE}); HTTP is on the next, and a cluster uses the one after. 0 takes any that are free.")
  private int port = Address.DEFAULT_PORT;

  @Option(
      names = "--listen",
      paramLabel = "HOST",
      description =
          "The address to listen on (default: ${DEFAULT-VALUE}). Any but loopback gets TLS.")
  private String listen = "127.0.0.1";

  @Option(names = "--tls", description = "Use TLS on loopback too.")
  private boolean tls;

  @Option(
      names = "--no-warm-up",
      description = "Do not spend idle time on warming the JIT; the first queries are then slower.")
  private boolean noWarmUp;

  @Option(
      names = "--drain",
      paramLabel = "SECONDS",
      description =
          "How long the calls under way may go on after SIGTERM (default: ${DEFAULT-VALUE}).")
  private int drainSeconds = 20;

  @Mixin private JoinOptions cluster = new JoinOptions();

  @ArgGroup(exclusive = false)
  private @Nullable GivenCertificate given;

  static final class GivenCertificate {
    @Option(
        names = "--certificate",
        paramLabel = "FILE",
        required = true,
        description = "A PEM certificate chain to serve TLS with, instead of a generated one.")
    private @Nullable Path chain;

    @Option(
        names = "--key",
        paramLabel = "FILE",
        required = true,
        description = "Its private key, as PKCS #8 in PEM.")
    private @Nullable Path key;
  }

  @Override
  public Integer call() throws InterruptedException {
    LocalServer server = start();
    URI http;
    try {
      http = server.serveHttp(port == 0 ? 0 : port + 1);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    // Halting makes the exit code 0, where the JVM would report the signal.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.drain(Duration.ofSeconds(drainSeconds));
                  server.close();
                  Terminals.OUT.println("Stopped");
                  Runtime.getRuntime().halt(CommandLine.ExitCode.OK);
                }));
    server.stay();
    if (!noWarmUp) {
      server.warmUp();
    }
    announce(server.address(), http);
    Thread.currentThread().join();
    return CommandLine.ExitCode.OK;
  }

  private LocalServer start() {
    if (port < 0 || port > 65_533) {
      throw new SheafException(ErrorCode.INVALID_INPUT, "--port must be from 0 to 65533");
    }
    port = cluster.portFor(listen, port);
    ClusterOptions membership = cluster.toOptions(listen, port, tls || given != null).orElse(null);
    Certificate certificate =
        given == null
            ? null
            : new Certificate(requireNonNull(given.chain), requireNonNull(given.key));
    try {
      return LocalServer.start(node.toConfig(), listen, port, tls, certificate, membership);
    } catch (FolderInUseException e) {
      throw new SheafException(
          ErrorCode.CONFLICT, e.getMessage() + "; stop it, or choose another --data", e);
    }
  }

  private void announce(Address address, URI http) {
    URI url = address.url();
    Path certificate = address.certificate();
    AccessFolder access = new AccessFolder(node.dataFolder());
    Map<String, Object> lines = new LinkedHashMap<>();
    lines.put("Flight SQL", url);
    lines.put(
        "JDBC",
        "jdbc:arrow-flight-sql://"
            + url.getAuthority()
            + (certificate == null
                ? "?useEncryption=false"
                : "?tlsRootCerts="
                    + URLEncoder.encode(
                            certificate.toAbsolutePath().toString(), StandardCharsets.UTF_8)
                        .replace("%2F", "/")));
    lines.put("Console", http);
    lines.put("User", RootPassword.USER);
    lines.put(
        "Password",
        RootPassword.generated(access).isPresent()
            ? "in " + RootPassword.generatedFile(access)
            : "what "
                + NodeOptions.PASSWORD_VARIABLE
                + " was at the first start, or has been set since");
    cluster
        .joinAddress(listen, port)
        .ifPresent(
            at ->
                lines.put("To join", "--join " + at + ", with the same " + ClusterSecret.VARIABLE));
    if (certificate != null) {
      lines.put("Certificate", certificate);
    }
    lines.put("Data", node.dataFolder());
    lines.put("Warnings", "in " + Logs.folder(node.dataFolder()));
    StringBuilder text = new StringBuilder("Sheaf " + Node.VERSION + " is ready");
    lines.forEach((label, value) -> text.append("%n  %-12s %s".formatted(label, value)));
    Terminals.OUT.println(text);
  }
}
