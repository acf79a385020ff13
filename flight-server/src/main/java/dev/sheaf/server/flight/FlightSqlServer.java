package dev.sheaf.server.flight;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.MoreExecutors;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Certificate;
import dev.sheaf.server.cluster.Membership;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.peer.EventLoops;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.Location;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/// A node's Flight SQL port.
public final class FlightSqlServer implements AutoCloseable {
  /// The largest record batch that a client may send, if the budget has room. It is gRPC's own
  /// limit.
  private static final int MAX_MESSAGE_BYTES = Integer.MAX_VALUE;

  /// How often it looks for what clients have abandoned.
  private static final Duration SWEEP = Duration.ofSeconds(10);

  /// What an upload may have under way before it must wait, and likewise a result.
  private static final int WINDOW_BYTES = 8 << 20;

  /// On one connection. Its client holds back any more.
  private static final int MOST_CALLS = 256;

  private static final Duration KEEP_ALIVE = Duration.ofMinutes(1);

  private final FlightServer server;
  private final EventLoops network;
  private final ExecutorService calls;
  private final Holdings holdings;
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("sheaf-sweeper").daemon().factory());

  private FlightSqlServer(
      FlightServer server, EventLoops network, ExecutorService calls, Holdings holdings) {
    this.network = network;
    this.holdings = holdings;
    this.server = server;
    this.calls = calls;
    var _ =
        sweeper.scheduleWithFixedDelay(
            this::sweep, SWEEP.toSeconds(), SWEEP.toSeconds(), TimeUnit.SECONDS);
  }

  /// Starts to listen.
  ///
  /// @param port 0 for any that is free
  /// @param certificate null for plaintext, which only a loopback address may have
  public static FlightSqlServer start(
      Node node, Gate gate, InetAddress address, int port, @Nullable Certificate certificate) {
    return start(node, gate, address, port, certificate, Ticker.systemTicker());
  }

  static FlightSqlServer start(
      Node node,
      Gate gate,
      InetAddress address,
      int port,
      @Nullable Certificate certificate,
      Ticker clock) {
    checkArgument(certificate != null || address.isLoopbackAddress(), "Plaintext off loopback");
    String host = InetAddresses.toAddrString(address);
    Membership membership = node.membership();
    Origins origins =
        membership == null ? Origins.ALONE : new Origins(membership.peers(), membership.port());
    Holdings held =
        new Holdings(
            new Logins(gate, node::openSession, Links::current, origins, clock),
            new Tickets(origins, node::openSession, clock),
            new SplitResults(origins, clock),
            new Stages(clock));
    var producer =
        new Dispatcher(
            new StatementProducer(
                held,
                Suppliers.memoize(() -> new ServerInfo(Node.VERSION)),
                node.budget(),
                new RootAllocator()),
            new OwnActions(held.stages()),
            new FileUploads(node.loads()));
    MessageMeter meter = new MessageMeter(node.budget());

    var allocations = new BudgetedAllocations(node.budget());
    BufferAllocator uploads = allocations.newAllocator(node.budget().limit() + MAX_MESSAGE_BYTES);
    ExecutorService calls =
        Executors.newCachedThreadPool(
            Thread.ofPlatform().name("sheaf-call-", 0).daemon().factory());
    EventLoops network = new EventLoops(0);
    Consumer<NettyServerBuilder> tuning =
        grpc ->
            tune(network.serve(grpc))
                .directExecutor()
                .setBinaryLog(new UploadBodies(uploads))
                .callExecutor(new CallThreads(calls, origins))
                .intercept(new UploadGuard(allocations))
                .intercept(new CallThreads(calls, origins))
                .addStreamTracerFactory(meter)
                .intercept(meter)
                .addTransportFilter(new Links())
                .addStreamTracerFactory(Links.TRACERS);
    Location location =
        certificate == null
            ? Location.forGrpcInsecure(host, port)
            : Location.forGrpcTls(host, port);
    FlightServer.Builder builder =
        FlightServer.builder(uploads, location, producer)
            .executor(calls)
            .headerAuthenticator(held.logins())
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .setMaxHeaderListSize(64 << 10)
            .backpressureThreshold(WINDOW_BYTES)
            .transportHint("grpc.builderConsumer", tuning);
    try {
      if (certificate != null) {
        builder.useTls(certificate.chain().toFile(), certificate.key().toFile());
      }
      return new FlightSqlServer(builder.build().start(), network, calls, held);
    } catch (IOException | RuntimeException e) {
      network.close();
      throw new SheafException(
          ErrorCode.IO_ERROR,
          "Cannot listen on %s: %s"
              .formatted(location.getUri(), Throwables.getRootCause(e).getMessage()),
          e);
    }
  }

  public int port() {
    return server.getPort();
  }

  /// Takes no new calls, and waits until those under way have ended, or for so long.
  public void drain(Duration patience) throws InterruptedException {
    server.shutdown();
    var _ = server.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /// Gives the calls under way three seconds to end, and then cancels them.
  @Override
  public void close() {
    try {
      server.close();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      var _ = MoreExecutors.shutdownAndAwaitTermination(calls, Duration.ofSeconds(30));
      sweeper.close();
      holdings.close();
      network.close();
    }
  }

  void sweep() {
    holdings.sweep();
  }

  private static NettyServerBuilder tune(NettyServerBuilder grpc) {
    // Pings find a client that has vanished, whose statement would hold its memory for ever.
    return grpc.flowControlWindow(WINDOW_BYTES)
        .maxConcurrentCallsPerConnection(MOST_CALLS)
        .keepAliveTime(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
        .keepAliveTimeout(5 * KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
        .permitKeepAliveTime(5, TimeUnit.SECONDS)
        .permitKeepAliveWithoutCalls(true);
  }
}
