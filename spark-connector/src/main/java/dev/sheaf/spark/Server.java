package dev.sheaf.spark;

import static java.util.Objects.requireNonNull;

import io.grpc.Channel;
import io.grpc.ManagedChannel;
import java.io.ByteArrayInputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BasicAuthCredentialWriter;
import org.apache.arrow.flight.auth2.ClientIncomingAuthHeaderMiddleware;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.grpc.NettyClientBuilder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.jspecify.annotations.Nullable;

/**
 * Where a node listens.
 *
 * @param certificate the PEM text to trust, or null for the JVM's authorities or plaintext
 */
record Server(URI url, @Nullable String certificate) implements Serializable {
  static final BufferAllocator MEMORY = new RootAllocator();

  /** Spark tells a source of no end, so these last as long as the JVM. Idle ones disconnect. */
  private static final Map<Server, Link> LINKS = new ConcurrentHashMap<>();

  /** What a result may have under way. */
  private static final int WINDOW_BYTES = 4 << 20;

  private record Link(Channel channel, FlightClient client) {}

  Server {
    if (url.getHost() == null
        || url.getPort() < 0
        || !Set.of("grpc", "grpc+tls").contains(String.valueOf(url.getScheme()))) {
      throw new IllegalArgumentException(
          "The option url must be grpc://HOST:PORT or grpc+tls://HOST:PORT");
    }
  }

  FlightClient client() {
    return link().client;
  }

  Channel channel() {
    return link().channel;
  }

  /** The header that stands for a new session. Only a middleware gets to see it. */
  String logIn(String user, String password) {
    AtomicReference<@Nullable String> authorization = new AtomicReference<>();
    FlightClient client =
        FlightGrpcUtils.createFlightClient(
            MEMORY,
            connect(),
            List.of(
                new ClientIncomingAuthHeaderMiddleware.Factory(
                    headers -> {
                      authorization.compareAndSet(null, headers.get(Login.HEADER));
                      return new CredentialCallOption(outgoing -> {});
                    })));
    try {
      client.handshake(new CredentialCallOption(new BasicAuthCredentialWriter(user, password)));
      return requireNonNull(authorization.get(), "The server gave no token");
    } finally {
      AutoCloseables.closeNoChecked(client);
    }
  }

  private Link link() {
    return LINKS.computeIfAbsent(
        this,
        server -> {
          ManagedChannel channel = connect();
          return new Link(channel, FlightGrpcUtils.createFlightClient(MEMORY, channel));
        });
  }

  private ManagedChannel connect() {
    NettyClientBuilder builder = new NettyClientBuilder(MEMORY, new Location(url));
    if (certificate != null) {
      builder.trustedCertificates(
          new ByteArrayInputStream(certificate.getBytes(StandardCharsets.UTF_8)));
    }
    return builder.build().flowControlWindow(WINDOW_BYTES).build();
  }
}
