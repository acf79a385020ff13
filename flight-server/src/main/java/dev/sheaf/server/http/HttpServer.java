package dev.sheaf.server.http;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Certificate;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.node.Node;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.staticfiles.Location;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/// A node's HTTP port, with the same certificate as its Flight port.
public final class HttpServer implements AutoCloseable {
  private static final String CONSOLE = "/dev/sheaf/server/console";

  /// The largest that Jetty's pool keeps for reuse.
  private static final int INPUT_BYTES = 64 << 10;

  /// They may list a wide table's columns.
  private static final int LARGEST_HEADERS = 256 << 10;

  /// A streaming job may keep one request open from one checkpoint to the next.
  private static final Duration IDLE = Duration.ofMinutes(10);

  /// Further ones wait to be accepted.
  private static final int MOST_CONNECTIONS = 1024;

  private final GracefulHandler requests;
  private final Javalin javalin;

  private HttpServer(GracefulHandler requests, Javalin javalin) {
    this.requests = requests;
    this.javalin = javalin;
  }

  /// Starts to listen.
  ///
  /// @param port 0 for any that is free
  /// @param certificate null for plaintext, which only a loopback address may have
  public static HttpServer start(
      Node node, Gate gate, InetAddress address, int port, @Nullable Certificate certificate) {
    checkArgument(certificate != null || address.isLoopbackAddress(), "Plaintext off loopback");
    String host = InetAddresses.toAddrString(address);
    try {
      SslContextFactory.Server tls = certificate == null ? null : tls(certificate);
      GracefulHandler requests = new GracefulHandler();
      return new HttpServer(
          requests,
          Javalin.start(
              config -> {
                config.startup.showJavalinBanner = false;
                config.startup.showOldJavalinVersionWarning = false;
                config.startup.startupWatcherEnabled = false;
                config.jetty.modifyServer(
                    server -> {
                      server.addBean(new NetworkConnectionLimit(MOST_CONNECTIONS, server));
                      server.setHandler(requests);
                    });
                config.jetty.addConnector(
                    (server, http) -> connector(server, http, tls, host, port));
                config.staticFiles.add(CONSOLE, Location.CLASSPATH);
                addRoutes(config.routes, node, gate);
              }));
    } catch (SSLException | RuntimeException e) {
      throw new SheafException(
          ErrorCode.IO_ERROR,
          "Cannot listen for HTTP on port %d of %s: %s"
              .formatted(port, host, Throwables.getRootCause(e).getMessage()),
          e);
    }
  }

  /// Answers new requests with 503, and completes when those under way have ended.
  public CompletableFuture<?> drain() {
    return requests.shutdown();
  }

  public int port() {
    return javalin.port();
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void addRoutes(RoutesConfig routes, Node node, Gate gate) {
    Callers callers = new Callers(gate);
    routes.before(BrowserGuard::check);
    routes.exception(SheafException.class, Replies::fail);
    callers.addTo(routes);
    new StreamLoad(node.loads(), callers::sessionOf).addTo(routes);
    new SqlCalls(callers, node.queries()).addTo(routes);
    new InspectionCalls(callers, node).addTo(routes);
    Supplier<Metrics> metrics = Suppliers.memoize(() -> new Metrics(node.vitals()));
    routes.get(
        "/metrics",
        call -> {
          var _ = callers.sessionOf(call);
          call.contentType(Metrics.CONTENT_TYPE).result(metrics.get().scrape());
        });
    routes.get("/api/health", call -> answerProbe(call, true));
    routes.get("/api/ready", call -> answerProbe(call, node.isReady()));
  }

  private static void answerProbe(Context call, boolean isWell) {
    call.status(isWell ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
        .contentType(ContentType.APPLICATION_JSON)
        .result(isWell ? "{\"status\":\"OK\"}" : "{\"status\":\"NO_LEADER\"}");
  }

  private static ServerConnector connector(
      Server server,
      HttpConfiguration http,
      SslContextFactory.@Nullable Server tls,
      String host,
      int port) {
    http.setRequestHeaderSize(LARGEST_HEADERS);
    HttpConnectionFactory plain = new HttpConnectionFactory(http);
    plain.setInputBufferSize(INPUT_BYTES);
    ServerConnector connector = new ServerConnector(server, tls, plain);
    connector.setIdleTimeout(IDLE.toMillis());
    connector.setHost(host);
    connector.setPort(port);
    return connector;
  }

  /// Netty reads PEM files, which neither Jetty nor the JDK does.
  private static SslContextFactory.Server tls(Certificate certificate) throws SSLException {
    JdkSslContext context =
        (JdkSslContext)
            SslContextBuilder.forServer(certificate.chain().toFile(), certificate.key().toFile())
                .sslProvider(SslProvider.JDK)
                .build();
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(context.context());
    return factory;
  }
}
