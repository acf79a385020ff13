package dev.sheaf.server.peer;

import com.google.common.net.HostAndPort;
import dev.sheaf.exec.error.SheafException;
import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.jspecify.annotations.Nullable;

/// Calls to the other nodes, and which of them answer. A failure is a [SheafException].
public final class Peers implements AutoCloseable {
  private final Caller self;
  private final Directory directory;
  private final PeerTls tls;
  private final EventLoops network;
  private final InetAddress source;
  private final Map<String, ManagedChannel> channels = new HashMap<>();
  private final Set<UUID> down = ConcurrentHashMap.newKeySet();
  private boolean closed;

  /// @param source the address that calls come from, as a firewall would expect
  public Peers(
      Caller self, Directory directory, PeerTls tls, EventLoops network, InetAddress source) {
    this.self = self;
    this.directory = directory;
    this.tls = tls;
    this.network = network;
    this.source = source;
  }

  public UUID self() {
    return self.node();
  }

  /// True until a call fails to reach it, and again once it answers a heartbeat.
  public boolean isUp(UUID node) {
    return !down.contains(node);
  }

  public List<UUID> othersUp() {
    return directory.addresses().keySet().stream()
        .filter(node -> !node.equals(self()) && isUp(node))
        .toList();
  }

  public void markUp(UUID node) {
    down.remove(node);
  }

  /// Fails all calls to it that are under way. The next makes a new connection.
  public void markDown(UUID node) {
    down.add(node);
    directory.addressOf(node).ifPresent(address -> disconnect(keyOf(node, address)));
  }

  public <Q, A> CompletableFuture<A> ask(UUID node, Call<Q, A> call, Q request, Duration patience) {
    return ask(node, addressOf(node), call, request, patience);
  }

  /// For a node that is known only by its address.
  public <Q, A> CompletableFuture<A> askAt(
      String address, Call<Q, A> call, Q request, Duration patience) {
    return ask(Caller.ANY, address, call, request, patience)
        .whenComplete((_, _) -> disconnect(keyOf(Caller.ANY, address)));
  }

  /// Opens a stream, none of whose messages come until they are requested. The listeners run on a
  /// network thread, and must not wait.
  ///
  /// @param end gets null only if the sender said that nothing is missing
  public <Q, A> Inlet open(
      UUID node,
      Call<Q, A> call,
      Q request,
      Consumer<A> messages,
      Consumer<@Nullable SheafException> end) {
    Flight.Ticket ticket =
        Flight.Ticket.newBuilder().setTicket(action(call, request).toByteString()).build();
    return start(
        node,
        addressOf(node),
        FlightServiceGrpc.getDoGetMethod(),
        CallOptions.DEFAULT,
        ticket,
        data -> messages.accept(call.decode(data.getDataBody(), call.answer())),
        end);
  }

  @Override
  public synchronized void close() {
    closed = true;
    channels.values().forEach(ManagedChannel::shutdownNow);
  }

  private <Q, A> CompletableFuture<A> ask(
      UUID node, String address, Call<Q, A> call, Q request, Duration patience) {
    CompletableFuture<A> answer = new CompletableFuture<>();
    Inlet inlet =
        start(
            node,
            address,
            FlightServiceGrpc.getDoActionMethod(),
            CallOptions.DEFAULT.withDeadlineAfter(patience),
            action(call, request),
            result -> answer.complete(call.decode(result.getBody(), call.answer())),
            failure -> {
              if (failure != null) {
                answer.completeExceptionally(failure);
              }
            });
    inlet.request(2);
    return answer;
  }

  private <Q, A> Inlet start(
      UUID node,
      String address,
      MethodDescriptor<Q, A> method,
      CallOptions options,
      Q request,
      Consumer<A> messages,
      Consumer<@Nullable SheafException> end) {
    ClientCall<Q, A> call = channel(node, address).newCall(method, options);
    AtomicBoolean isCancelled = new AtomicBoolean();
    Metadata headers = new Metadata();
    headers.put(
        Caller.HEADER,
        node.equals(Caller.ANY)
            ? new Caller(Caller.ANY, self.release(), self.node(), self.address(), node)
            : self.to(node));
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(A message) {
            messages.accept(message);
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            if (isCancelled.get()) {
              return;
            }
            if (status.getCode() == Status.Code.UNAVAILABLE
                || status.getCode() == Status.Code.FAILED_PRECONDITION) {
              down.add(node);
            }
            end.accept(
                status.isOk() ? null : Statuses.toFailure(status.asRuntimeException(), address));
          }
        },
        headers);
    call.sendMessage(request);
    call.halfClose();
    return new Inlet() {
      @Override
      public void request(int count) {
        call.request(count);
      }

      @Override
      public void cancel() {
        if (!isCancelled.getAndSet(true)) {
          call.cancel("It is no longer wanted", null);
        }
      }
    };
  }

  private String addressOf(UUID node) {
    return directory
        .addressOf(node)
        .orElseThrow(() -> Unreachable.failure("Node " + node + " has no known address", null));
  }

  private static <Q> Flight.Action action(Call<Q, ?> call, Q request) {
    return Flight.Action.newBuilder().setType(call.name()).setBody(call.encode(request)).build();
  }

  /// A dead node and a live one may have the same address, and must not share a fate.
  private static String keyOf(UUID node, String address) {
    return node + " " + address;
  }

  private synchronized ManagedChannel channel(UUID node, String address) {
    ManagedChannel channel =
        channels.computeIfAbsent(
            keyOf(node, address), _ -> connect(HostAndPort.fromString(address)));
    return closed ? channel.shutdownNow() : channel;
  }

  private void disconnect(String key) {
    ManagedChannel channel;
    synchronized (this) {
      channel = channels.remove(key);
    }
    if (channel != null) {
      channel.shutdownNow();
    }
  }

  private ManagedChannel connect(HostAndPort address) {
    return network
        .serve(NettyChannelBuilder.forAddress(address.getHost(), address.getPort()))
        .sslContext(tls.client())
        .overrideAuthority(PeerTls.NAME)
        .proxyDetector(_ -> null)
        .localSocketPicker(
            new NettyChannelBuilder.LocalSocketPicker() {
              @Override
              public @Nullable SocketAddress createSocketAddress(
                  SocketAddress remote, Attributes attributes) {
                return source.isAnyLocalAddress() ? null : new InetSocketAddress(source, 0);
              }
            })
        .directExecutor()
        .disableRetry()
        .flowControlWindow(PeerServer.WINDOW_BYTES)
        .maxInboundMessageSize(Integer.MAX_VALUE)
        .build();
  }
}
