package dev.sheaf.server.exchange;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.exchange.Mailbox;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Inlet;
import dev.sheaf.server.peer.PeerServer;
import dev.sheaf.server.peer.Peers;
import dev.sheaf.server.query.Assignment;
import dev.sheaf.server.query.Figures;
import dev.sheaf.server.query.Team;
import dev.sheaf.server.statement.Assistant;
import dev.sheaf.server.statement.Cancellation;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The network of the queries that run on several nodes.
///
/// The coordinator opens a stream to each node, whose request is its assignment. A node that fails
/// says so there, and one whose stream is closed stops. Rows have streams of their own, which their
/// readers open, and which end well only after the last row.
public final class PostOffice {
  private static final Call<Assignment, Figures> RUN =
      new Call<>("run", Assignment.class, Figures.class, PlanWire.WIRE);
  private static final Call<Address, ByteString> ROWS =
      new Call<>("rows", Address.class, ByteString.class);

  /// A cancelled stream would not do: it may be cancelled before it has arrived.
  private static final Call<Address, Boolean> DECLINE =
      new Call<>("decline rows", Address.class, Boolean.class);

  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int MOST_UNCLAIMED = 100_000;

  /// How many messages a reader asks for before it has any.
  private static final int MESSAGES_AHEAD = 2;

  private final Peers peers;
  private final PeerServer port;
  private final Function<UUID, String> names;
  private final Map<Address, Outbox> claimed = new HashMap<>();

  /// Those whose readers came before their query, or after its end.
  private final Cache<Address, Outbox> unclaimed =
      CacheBuilder.newBuilder().expireAfterWrite(PATIENCE).maximumSize(MOST_UNCLAIMED).build();

  private record Address(UUID query, int exchange, UUID reader) {}

  /// @param names gives the name by which users know a node
  public PostOffice(Peers peers, PeerServer port, Function<UUID, String> names) {
    this.peers = peers;
    this.port = port;
    this.names = names;
    port.serve(ROWS, (address, outlet) -> find(address).attach(outlet));
    port.answer(
        DECLINE,
        (_, address) -> {
          find(address).decline();
          return true;
        });
  }

  public Team teamOf(UUID query) {
    return new Connections(query);
  }

  /// Takes other nodes' assignments from now on.
  public void serve(Assistant assistant) {
    port.serve(
        RUN,
        (work, outlet) -> {
          // Its outboxes outlast its work, until the coordinator has all that it wants.
          Team team = teamOf(work.query());
          Cancellation cancellation = new Cancellation();
          var _ =
              outlet
                  .closed()
                  .thenRun(
                      () -> {
                        cancellation.cancel();
                        team.close();
                      });
          var _ =
              assistant
                  .run(work, team, cancellation)
                  .whenComplete(
                      (figures, failure) -> {
                        if (failure != null) {
                          outlet.end(failure);
                        } else {
                          outlet.send(figures);
                        }
                      });
        });
  }

  private synchronized Outbox find(Address address) {
    Outbox outbox = claimed.get(address);
    return outbox != null ? outbox : unclaimed.asMap().computeIfAbsent(address, _ -> new Outbox());
  }

  private synchronized Outbox claim(Address address) {
    Outbox outbox = Objects.requireNonNullElseGet(unclaimed.asMap().remove(address), Outbox::new);
    claimed.put(address, outbox);
    return outbox;
  }

  private synchronized void release(Address address) {
    claimed.remove(address);
  }

  private final class Connections implements Team {
    private final UUID query;
    private final CompletableFuture<SheafException> failure = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    Connections(UUID query) {
      this.query = query;
    }

    @Override
    public UUID self() {
      return peers.self();
    }

    @Override
    public Mailbox outbox(int exchange, UUID reader, long mostBytes) {
      Address address = new Address(query, exchange, reader);
      Outbox outbox = claim(address);
      var _ = closed.thenRun(() -> release(address));
      return outbox.open(mostBytes);
    }

    @Override
    public void connect(int exchange, UUID writer, Mailbox inbox) {
      Address address = new Address(query, exchange, self());
      CompletableFuture<Inlet> opened = new CompletableFuture<>();
      Inlet inlet =
          open(
              writer,
              ROWS,
              address,
              message -> {
                CompletableFuture<?> room = inbox.put(message.asReadOnlyByteBuffer());
                Runnable next = () -> opened.join().request(1);
                var _ = (room == null ? opened : room).thenRun(next);
              },
              problem -> {
                if (problem == null) {
                  inbox.end();
                } else {
                  fail(problem);
                }
              });
      opened.complete(inlet);
      inlet.request(MESSAGES_AHEAD);
      var _ =
          inbox
              .declined()
              .thenRun(
                  () -> {
                    inlet.cancel();
                    var _ =
                        peers
                            .ask(writer, DECLINE, address, PATIENCE)
                            .exceptionally(problem -> fail(SheafException.from(problem)));
                  });
    }

    @Override
    public CompletableFuture<Figures> assign(UUID node, Assignment work) {
      CompletableFuture<Figures> figures = new CompletableFuture<>();
      open(node, RUN, work, figures::complete, problem -> fail(requireNonNull(problem))).request(1);
      return figures;
    }

    @Override
    public CompletableFuture<SheafException> failure() {
      return failure;
    }

    @Override
    public String nameOf(UUID node) {
      return names.apply(node);
    }

    @Override
    public void close() {
      closed.complete(null);
    }

    private <Q, A> Inlet open(
        UUID node,
        Call<Q, A> call,
        Q request,
        Consumer<A> messages,
        Consumer<@Nullable SheafException> end) {
      Inlet inlet = peers.open(node, call, request, messages, end);
      var _ = closed.thenRun(inlet::cancel);
      return inlet;
    }

    @CanIgnoreReturnValue
    private boolean fail(SheafException problem) {
      return failure.complete(problem);
    }
  }
}
