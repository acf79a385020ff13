package dev.sheaf.spark;

import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.Serializable;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;

/** A session on a server. Tasks get this, and never the password. */
record Login(Server server, String authorization) implements Serializable {
  static final String HEADER = "authorization";

  static Login open(Options options) {
    return new Login(options.server(), options.server().logIn(options.user(), options.password()));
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
