package dev.sheaf.server.peer;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Authority;
import dev.sheaf.server.access.ClusterSecret;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;

/// Both ends of a connection between nodes prove that they have the cluster's secret.
public record PeerTls(SslContext server, SslContext client) {
  /// Every node's certificate has this name, so addresses may change.
  static final String NAME = "node";

  public static PeerTls of(ClusterSecret secret) {
    Authority authority = secret.ofNodes();
    Authority.Issued own = authority.issue(List.of(NAME));
    X509Certificate trusted = authority.certificate();
    try {
      return new PeerTls(
          GrpcSslContexts.configure(SslContextBuilder.forServer(own.key(), own.certificate()))
              .protocols("TLSv1.3")
              .trustManager(trusted)
              .clientAuth(ClientAuth.REQUIRE)
              .build(),
          GrpcSslContexts.forClient()
              .protocols("TLSv1.3")
              .trustManager(trusted)
              .keyManager(own.key(), own.certificate())
              .build());
    } catch (SSLException e) {
      throw SheafException.from(e);
    }
  }
}
