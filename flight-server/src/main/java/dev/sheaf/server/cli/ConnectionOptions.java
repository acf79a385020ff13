package dev.sheaf.server.cli;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.node.FolderInUseException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// Which node a command talks to: one at a URL, the one that holds a folder, or else its own.
final class ConnectionOptions {
  private static final Duration RETRY = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  @Mixin private NodeOptions node = new NodeOptions();

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A server, as grpc://HOST:PORT or grpc+tls://HOST:PORT, instead of a folder.")
  private @Nullable URI url;

  @Option(
      names = "--certificate",
      paramLabel = "FILE",
      description = "The server's certificate, to trust with grpc+tls.")
  private @Nullable Path certificate;

  @Option(names = "--user", paramLabel = "NAME", description = "The user (default: root).")
  private String user = RootPassword.USER;

  /// @param staying whether the command may run for so long that others must not wait for it
  Connection connect(boolean staying) {
    if (url != null) {
      if (node.isAnyGiven()) {
        throw new SheafException(
            ErrorCode.INVALID_INPUT, "--data, --memory and --files have no meaning with --url");
      }
      return Connection.open(
          new Address(url, certificate), user, password(Optional::empty), () -> {});
    }
    AccessFolder access = new AccessFolder(node.dataFolder());
    Supplier<String> password =
        () ->
            password(
                () ->
                    RootPassword.generated(access)
                        .filter(_ -> Names.same(user, RootPassword.USER)));
    for (long tries = 0; ; tries++) {
      try {
        return connectToOwnNode(password, staying);
      } catch (FolderInUseException _) {
        Optional<Address> holder = Address.published(access);
        if (holder.isPresent()) {
          return Connection.open(holder.get(), user, password.get(), () -> {});
        }
      }
      if (tries == PATIENCE.dividedBy(RETRY)) {
        Terminals.ERR.println("Waiting for another command that is using " + node.dataFolder());
      }
      LockSupport.parkNanos(RETRY.toNanos());
    }
  }

  /// What another command needs to reach the same node, after a space.
  String asArguments() {
    if (url != null) {
      return " --url " + url + (certificate == null ? "" : " --certificate " + certificate);
    }
    return node.dataFolder().equals(NodeOptions.DEFAULT_FOLDER)
        ? ""
        : " --data " + node.dataFolder();
  }

  private Connection connectToOwnNode(Supplier<String> password, boolean staying) {
    LocalServer server = LocalServer.start(node.toConfig(), "127.0.0.1", 0, false, null, null);
    try {
      if (staying) {
        server.stay();
      }
      return Connection.open(server.address(), user, password.get(), server::close)
          .lendingTo(server::lend);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  private String password(Supplier<Optional<String>> generated) {
    return NodeOptions.password().or(generated).orElseGet(this::askForPassword);
  }

  private String askForPassword() {
    char[] typed =
        Terminals.isInteractive()
            ? requireNonNull(System.console()).readPassword("Password for %s: ", user)
            : null;
    if (typed == null) {
      throw new SheafException(
          ErrorCode.UNAUTHENTICATED,
          "Set %s to the password of %s".formatted(NodeOptions.PASSWORD_VARIABLE, user));
    }
    return new String(typed);
  }
}
