package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.server.access.Secrets;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Neighbours;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.peer.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Lets a token or a ticket that one node has issued be used on all: it names its origin, which the
/// others ask about it.
final class Origins {
  static final Origins ALONE = new Origins(null, null);

  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Pattern STAMPED =
      Pattern.compile("(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\\.\\p{XDigit}+$");

  private final @Nullable Peers peers;
  private final Neighbours neighbours;

  Origins(@Nullable Peers peers, @Nullable PeerServer port) {
    this.peers = peers;
    this.neighbours = new Neighbours(peers, port);
  }

  /// One that cannot be guessed.
  String newId() {
    return (peers == null ? "" : peers.self() + ".") + Secrets.randomText();
  }

  /// Whether the text ends in another node's id.
  boolean isForeign(String id) {
    return peers != null && originOf(id).filter(node -> !node.equals(peers.self())).isPresent();
  }

  /// Asks the origin of a foreign id.
  @CanIgnoreReturnValue
  <Q, A> A ask(String id, Call<Q, A> call, Q request) {
    return Waiting.on(
        requireNonNull(peers).ask(originOf(id).orElseThrow(), call, request, PATIENCE));
  }

  /// Whether any other node that is up says yes.
  <Q> boolean askAll(Call<Q, Boolean> call, Q request) {
    return neighbours.askAll(call, request).contains(true);
  }

  <Q, A> void answer(Call<Q, A> call, Function<Q, A> handler) {
    neighbours.answer(call, handler);
  }

  private static Optional<UUID> originOf(String id) {
    return STAMPED.matcher(id).results().findFirst().map(match -> UUID.fromString(match.group(1)));
  }
}
