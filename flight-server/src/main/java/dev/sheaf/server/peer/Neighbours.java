package dev.sheaf.server.peer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The other nodes, for questions that are put to all of them. A lone node has none.
public final class Neighbours {
  public static final Neighbours NONE = new Neighbours(null, null);

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final @Nullable Peers peers;
  private final @Nullable PeerServer port;

  public Neighbours(@Nullable Peers peers, @Nullable PeerServer port) {
    this.peers = peers;
    this.port = port;
  }

  /// The answers of those that are up, and give one.
  public <Q, A> List<A> askAll(Call<Q, A> call, Q request) {
    List<CompletableFuture<List<A>>> answers = new ArrayList<>();
    if (peers != null) {
      for (UUID node : peers.othersUp()) {
        answers.add(
            peers
                .ask(node, call, request, PATIENCE)
                .thenApply(List::of)
                .exceptionally(_ -> List.of()));
      }
    }
    return answers.stream().flatMap(answer -> answer.join().stream()).toList();
  }

  public <Q, A> void answer(Call<Q, A> call, Function<Q, A> handler) {
    if (port != null) {
      port.answer(call, (_, request) -> handler.apply(request));
    }
  }
}
