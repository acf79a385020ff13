package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.ServerTransportFilter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells a call which network connection it came on.
final class Links extends ServerTransportFilter {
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

  /// One network connection.
  static final class Link {
    /// Most have one session, and those with many more make one for each call.
    private static final int MOST_WATCHERS = 64;

    private final Deque<Runnable> watchers = new ArrayDeque<>(1);
    private boolean ended;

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
  public Attributes transportReady(Attributes attributes) {
    return attributes.toBuilder().set(OF_TRANSPORT, new Link()).build();
  }

  /// @param attributes null if the connection never became ready
  @Override
  public void transportTerminated(@Nullable Attributes attributes) {
    Link link = attributes == null ? null : attributes.get(OF_TRANSPORT);
    if (link != null) {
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
