package dev.sheaf.server.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.AccessFolder;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.arrow.flight.Location;
import org.jspecify.annotations.Nullable;

/// Where a server listens.
///
/// @param certificate the one to trust, or null for the system's authorities or plaintext
record Address(URI url, @Nullable Path certificate) {
  static final int DEFAULT_PORT = 9408;

  private static final String FILE = "address";
  private static final String FORMAT = "1";

  static URI url(boolean tls, String host, int port) {
    return URI.create((tls ? "grpc+tls://" : "grpc://") + HostAndPort.fromParts(host, port));
  }

  /// The address of the live process that holds a data folder, if it takes connections yet.
  static Optional<Address> published(AccessFolder folder) {
    return folder
        .read(FILE)
        .map(text -> Splitter.on('\n').limit(4).splitToList(text))
        .filter(lines -> lines.size() == 4 && lines.getFirst().equals(FORMAT))
        // What a killed server leaves behind names a port that is now anybody's.
        .filter(lines -> ProcessHandle.of(Long.parseLong(lines.get(1))).isPresent())
        .map(
            lines ->
                new Address(
                    URI.create(lines.get(2)),
                    lines.get(3).isEmpty() ? null : Path.of(lines.get(3))));
  }

  static void withdraw(AccessFolder folder) {
    folder.delete(FILE);
  }

  void publish(AccessFolder folder) {
    String process = Long.toString(ProcessHandle.current().pid());
    String trusted = certificate == null ? "" : certificate.toAbsolutePath().toString();
    folder.write(FILE, String.join("\n", FORMAT, process, url.toString(), trusted));
  }

  Location toLocation() {
    int port = url.getPort() < 0 ? DEFAULT_PORT : url.getPort();
    return switch (url.getHost() == null ? "" : Strings.nullToEmpty(url.getScheme())) {
      case "grpc", "grpc+tcp" -> Location.forGrpcInsecure(url.getHost(), port);
      case "grpc+tls" -> Location.forGrpcTls(url.getHost(), port);
      default ->
          throw new SheafException(
              ErrorCode.INVALID_INPUT, "--url must be grpc://HOST:PORT or grpc+tls://HOST:PORT");
    };
  }
}
