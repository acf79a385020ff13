package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.net.InetAddresses;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.ServerTransportFilter;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells a call which network connection it came on.
final class Links extends ServerTransportFilter {
  static final int MOST_OF_HOST = 2048;
  private static final int MOST = 4 * MOST_OF_HOST;

  private static final Attributes.Key<Link> OF_TRANSPORT = Attributes.Key.create("link");
  private static final Context.Key<Tracer> OF_CALL = Context.key("link");

  /// An interceptor would learn of the connection too late, after Arrow's has checked the login.
  static final ServerStreamTracer.Factory TRACERS =
      new ServerStreamTracer.Factory() {
        @Override
        public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
          return new Tracer();
        }
      };

  /// The connections that count, by their addresses.
  private final Multiset<String> hosts = HashMultiset.create();

  /// One network connection.
  static final class Link {
    /// Most have one session, and those with many more make one for each call.
    private static final int MOST_WATCHERS = 64;

    private final Deque<Runnable> watchers = new ArrayDeque<>(1);
    private boolean ended;
    private final String host;
    private final boolean isExcess;

    /// @param isExcess whether it came when the node had as many as it takes
    Link(String host, boolean isExcess) {
      this.host = host;
      this.isExcess = isExcess;
    }

    /// The client's address.
    String host() {
      return host;
    }

    void requireRoom() {
      if (isExcess) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED,
            "The node has %d connections, or %d from this address; close some, and connect again"
                .formatted(MOST, MOST_OF_HOST));
      }
    }

    /// Runs `watcher` when the connection ends, or sooner if many more have come after it.
    void whenEnded(Runnable watcher) {
      Runnable due;
      synchronized (this) {
        watchers.add(watcher);
        due = ended || watchers.size() > MOST_WATCHERS ? watchers.remove() : null;
      }
      if (due != null) {
        due.run();
      }
    }

    void end() {
      List<Runnable> due;
      synchronized (this) {
        ended = true;
        due = List.copyOf(watchers);
        watchers.clear();
      }
      due.forEach(Runnable::run);
    }
  }

  /// That of the call that is starting.
  static Link current() {
    return requireNonNull(OF_CALL.get().link);
  }

  @Override
  public synchronized Attributes transportReady(Attributes attributes) {
    String host =
        attributes.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress remote
            ? InetAddresses.toAddrString(remote.getAddress())
            : "";
    boolean isExcess = hosts.size() >= MOST || hosts.count(host) >= MOST_OF_HOST;
    hosts.add(host, isExcess ? 0 : 1);
    return attributes.toBuilder().set(OF_TRANSPORT, new Link(host, isExcess)).build();
  }

  /// @param attributes null if the connection never became ready
  @Override
  public void transportTerminated(@Nullable Attributes attributes) {
    Link link = attributes == null ? null : attributes.get(OF_TRANSPORT);
    if (link != null) {
      synchronized (this) {
        hosts.remove(link.host, link.isExcess ? 0 : 1);
      }
      link.end();
    }
  }

  private static final class Tracer extends ServerStreamTracer {
    private volatile @Nullable Link link;

    @Override
    public Context filterContext(Context context) {
      return context.withValue(OF_CALL, this);
    }

    @Override
    public void serverCallStarted(ServerCallInfo<?, ?> call) {
      link = call.getAttributes().get(OF_TRANSPORT);
    }
  }
}
