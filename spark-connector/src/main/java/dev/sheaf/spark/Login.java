package dev.sheaf.spark;

import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;

/** A session on a server. Tasks get this, and never the password. */
record Login(Server server, String authorization) implements Serializable {
  static final String HEADER = "authorization";

  /** So that only the first of an executor's tasks waits for a node that it cannot reach. */
  private static final Map<Server, Instant> UNREACHABLE_UNTIL = new ConcurrentHashMap<>();

  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration RETRY_AFTER = Duration.ofMinutes(5);

  static Login open(Options options) {
    return new Login(options.server(), options.server().logIn(options.user(), options.password()));
  }

  /** The same session on another node of its cluster, if that one takes it, or else this. */
  Login nearestTo(URI node) {
    // The token must not go in plaintext if the user asked for TLS.
    if (node.equals(server.url()) || !node.getScheme().equals(server.url().getScheme())) {
      return this;
    }
    Login there = new Login(new Server(node, server.certificate()), authorization);
    if (UNREACHABLE_UNTIL.getOrDefault(there.server, Instant.MIN).isAfter(Instant.now())) {
      return this;
    }
    try {
      there
          .flight()
          .listActions(credential(), CallOptions.timeout(PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .forEach(action -> {});
      return there;
    } catch (FlightRuntimeException e) {
      UNREACHABLE_UNTIL.put(there.server, Instant.now().plus(RETRY_AFTER));
      return this;
    }
  }

  FlightClient flight() {
    return server.client();
  }

  FlightSqlClient sql() {
    return new FlightSqlClient(flight());
  }

  Channel channel() {
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of(HEADER, Metadata.ASCII_STRING_MARSHALLER), authorization);
    return ClientInterceptors.intercept(
        server.channel(), MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  CallOption credential() {
    return new CredentialCallOption(headers -> headers.insert(HEADER, authorization));
  }

  @Override
  public String toString() {
    return server.url().toString();
  }
}
