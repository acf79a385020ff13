package dev.sheaf.server.peer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.jspecify.annotations.Nullable;

/// The port on which a node answers the others. It is a Flight service behind mutual TLS.
public final class PeerServer implements AutoCloseable {
  /// What a stream may have under way.
  static final int WINDOW_BYTES = 4 << 20;

  private static final Context.Key<Caller> CALLER = Context.key("caller");

  private final Caller self;
  private final Directory directory;
  private final Map<String, BiFunction<UUID, ByteString, ByteString>> actions =
      new ConcurrentHashMap<>();
  private final Map<String, Opener> streams = new ConcurrentHashMap<>();
  private final Map<Outlet<?>, UUID> readers = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("sheaf-peer-", 0).daemon().factory());
  private @Nullable Server server;

  private interface Opener {
    void open(UUID caller, ByteString request, ServerCallStreamObserver<Flight.FlightData> stream);
  }

  public PeerServer(Caller self, Directory directory) {
    this.self = self;
    this.directory = directory;
  }

  /// Takes calls that have one answer.
  ///
  /// @param handler takes the caller's id. It has a thread of its own, and may wait
  public <Q, A> void answer(Call<Q, A> call, BiFunction<UUID, Q, A> handler) {
    actions.put(
        call.name(),
        (caller, request) ->
            call.encode(handler.apply(caller, call.decode(request, call.request()))));
  }

  /// Takes calls that open a stream.
  ///
  /// @param handler has a thread of its own, and may wait. The stream stays open when it returns
  public <Q, A> void serve(Call<Q, A> call, BiConsumer<Q, Outlet<A>> handler) {
    streams.put(
        call.name(),
        (caller, request, stream) -> {
          Outlet<A> outlet = new Outlet<>(call, stream);
          readers.put(outlet, caller);
          var _ = outlet.closed().thenRun(() -> readers.remove(outlet));
          threads.execute(
              () -> {
                try {
                  handler.accept(call.decode(request, call.request()), outlet);
                } catch (RuntimeException | Error e) {
                  outlet.end(e);
                }
              });
        });
  }

  public void listen(InetSocketAddress address, PeerTls tls, EventLoops network) {
    try {
      server =
          network
              .serve(NettyServerBuilder.forAddress(address))
              .sslContext(tls.server())
              .directExecutor()
              .flowControlWindow(WINDOW_BYTES)
              .maxInboundMessageSize(Integer.MAX_VALUE)
              .intercept(new Doorman())
              .addService(new Service())
              .build()
              .start();
    } catch (IOException e) {
      throw new SheafException(
          ErrorCode.IO_ERROR,
          "Cannot listen for other nodes on port %d: %s"
              .formatted(address.getPort(), Throwables.getRootCause(e).getMessage()),
          e);
    }
  }

  /// Ends the streams to a node that has stopped answering, and so frees what they hold.
  public void abandon(UUID node) {
    readers.forEach(
        (outlet, reader) -> {
          if (reader.equals(node)) {
            outlet.end(
                Unreachable.failure("This node stopped answering another for a while", null));
            outlet.closed().complete(null);
          }
        });
  }

  /// Takes no more calls. Those under way may still be running.
  public void stopListening() {
    if (server != null) {
      server.shutdownNow();
    }
  }

  @Override
  public void close() {
    stopListening();
    threads.close();
  }

  private final class Doorman implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
      Caller caller = requireNonNull(headers.get(Caller.HEADER));
      String problem = problemWith(caller);
      if (problem != null) {
        call.close(Status.FAILED_PRECONDITION.withDescription(problem), new Metadata());
        return new ServerCall.Listener<>() {};
      }
      if (!caller.cluster().equals(Caller.ANY)) {
        directory.hearFrom(caller.node(), caller.address());
      }
      return Contexts.interceptCall(
          Context.current().withValue(CALLER, caller), call, headers, next);
    }

    /// Anyone who has the secret may ask who is here.
    private @Nullable String problemWith(Caller caller) {
      if (caller.cluster().equals(Caller.ANY)) {
        return null;
      }
      if (!caller.cluster().equals(self.cluster())) {
        return "it is of another cluster";
      }
      if (!caller.release().equals(self.release())) {
        return "it runs Sheaf " + self.release();
      }
      return caller.callee().equals(self.node()) ? null : "another node has that address now";
    }
  }

  private final class Service extends FlightServiceGrpc.FlightServiceImplBase {
    @Override
    public void doAction(Flight.Action action, StreamObserver<Flight.Result> answers) {
      UUID caller = CALLER.get().node();
      ((ServerCallStreamObserver<?>) answers).setOnCancelHandler(() -> {});
      threads.execute(
          () -> {
            try {
              ByteString body =
                  requireNonNull(actions.get(action.getType()), action.getType())
                      .apply(caller, action.getBody());
              answers.onNext(Flight.Result.newBuilder().setBody(body).build());
              answers.onCompleted();
            } catch (RuntimeException | Error e) {
              answers.onError(Statuses.of(e));
            }
          });
    }

    /// The ticket is an action's bytes.
    @Override
    public void doGet(Flight.Ticket ticket, StreamObserver<Flight.FlightData> stream) {
      try {
        Flight.Action action = Flight.Action.parseFrom(ticket.getTicket());
        requireNonNull(streams.get(action.getType()), action.getType())
            .open(
                CALLER.get().node(),
                action.getBody(),
                (ServerCallStreamObserver<Flight.FlightData>) stream);
      } catch (IOException e) {
        stream.onError(Statuses.of(e));
      }
    }
  }
}
