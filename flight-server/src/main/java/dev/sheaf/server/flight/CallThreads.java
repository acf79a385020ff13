package dev.sheaf.server.flight;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.Context;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallExecutorSupplier;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.concurrent.Executor;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.jspecify.annotations.Nullable;

/// Keeps all but a call's real work on the network's thread. gRPC would wake another for each of
/// its three or four events, and each waking costs as much as a small statement does.
record CallThreads(Executor pool, Origins origins)
    implements ServerCallExecutorSupplier, ServerInterceptor {
  private static final Metadata.Key<String> LOGIN =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  @Override
  public <Q, A> @Nullable Executor getExecutor(ServerCall<Q, A> call, Metadata headers) {
    return hasToken(headers) && (hasOneRequest(call) || UploadGuard.isUpload(call)) ? null : pool;
  }

  /// An upload needs nothing more: its events only queue messages for a thread that Arrow gives it.
  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    ServerCall.Listener<Q> listener = next.startCall(call, headers);
    return hasToken(headers) && hasOneRequest(call) ? new Events<>(call, listener, pool) : listener;
  }

  /// A password takes long to check, and so does another node's token.
  private boolean hasToken(Metadata headers) {
    String login = Strings.nullToEmpty(headers.get(LOGIN));
    return login.startsWith("Bearer ") && !origins.isForeign(login);
  }

  private static boolean hasOneRequest(ServerCall<?, ?> call) {
    return call.getMethodDescriptor().getType().clientSendsOneMessage();
  }

  /// Those that come while the pool is at work on the call wait their turn there.
  private static final class Events<Q>
      extends ForwardingServerCallListener.SimpleForwardingServerCallListener<Q> {
    private final ServerCall<Q, ?> call;
    private final Executor inOrder;
    private final Context context = Context.current();

    /// Of the event that is being handed over. Only the network's thread uses it.
    private boolean mayTakeLong;

    Events(ServerCall<Q, ?> call, ServerCall.Listener<Q> listener, Executor pool) {
      super(listener);
      this.call = call;
      this.inOrder =
          MoreExecutors.newSequentialExecutor(
              events -> (mayTakeLong ? pool : MoreExecutors.directExecutor()).execute(events));
    }

    @Override
    public void onHalfClose() {
      handOver(true, super::onHalfClose);
    }

    @Override
    public void onCancel() {
      handOver(true, super::onCancel);
    }

    @Override
    public void onReady() {
      handOver(false, super::onReady);
    }

    @Override
    public void onComplete() {
      handOver(false, super::onComplete);
    }

    private void handOver(boolean slow, Runnable event) {
      mayTakeLong = slow;
      inOrder.execute(
          () -> {
            try {
              context.run(event);
            } catch (RuntimeException | Error e) {
              call.close(
                  StatusUtils.toGrpcStatus(FlightErrors.toFlight(e).status()), new Metadata());
            }
          });
    }
  }
}
