package dev.sheaf.server.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.ClusterSecret;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Caller;
import dev.sheaf.server.peer.Directory;
import dev.sheaf.server.peer.EventLoops;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.PeerTls;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Waiting;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// A node's first question to a cluster, before it has touched anything of its own.
public final class Introduction {
  private static final Call<Boolean, Welcome> HELLO =
      new Call<>("hello", Boolean.class, Welcome.class);

  /// Nodes are often started together.
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration PER_TRY = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(250);

  private Introduction() {}

  /// What a new node needs of its cluster.
  ///
  /// @param logins see [RootPassword#files]
  public record Welcome(String release, Roster roster, Map<String, String> logins) {}

  static void answerOn(PeerServer port, Supplier<Welcome> welcome) {
    port.answer(HELLO, (_, _) -> welcome.get());
  }

  /// Asks the seeds, until one answers.
  ///
  /// @param insists false to try each once, and give nothing if none is up
  public static Optional<Welcome> ask(ClusterOptions options, String release, boolean insists) {
    Caller stranger = new Caller(Caller.ANY, release, Caller.ANY, options.address(), Caller.ANY);
    try (EventLoops network = new EventLoops(1);
        Peers peers =
            new Peers(
                stranger,
                new Directory(),
                PeerTls.of(options.secret()),
                network,
                options.listen().getAddress())) {
      for (Stopwatch waited = Stopwatch.createStarted();
          ;
          Uninterruptibles.sleepUninterruptibly(PAUSE)) {
        SheafException last = null;
        for (String seed : options.seeds()) {
          try {
            return Optional.of(
                checked(Waiting.on(peers.askAt(seed, HELLO, true, PER_TRY)), release));
          } catch (SheafException e) {
            last = explained(e);
          }
        }
        if (!insists) {
          return Optional.empty();
        }
        if (waited.elapsed().compareTo(PATIENCE) > 0) {
          throw new SheafException(
              ErrorCode.UNAVAILABLE,
              "Cannot join. %s. It must be running with the same %s"
                  .formatted(requireNonNull(last).getMessage(), ClusterSecret.VARIABLE),
              last);
        }
      }
    }
  }

  private static Welcome checked(Welcome welcome, String release) {
    if (!welcome.release.equals(release)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "Cannot join: the cluster runs Sheaf %s, and this is %s"
              .formatted(welcome.release, release));
    }
    return welcome;
  }

  /// Throws if trying again cannot help.
  private static SheafException explained(SheafException failure) {
    if (Throwables.getCausalChain(failure).stream()
        .anyMatch(CertificateException.class::isInstance)) {
      throw new SheafException(
          ErrorCode.UNAUTHENTICATED,
          "Cannot join: the other node does not have this " + ClusterSecret.VARIABLE,
          failure);
    }
    if (failure.code() != ErrorCode.UNAVAILABLE) {
      throw failure;
    }
    return failure;
  }
}
