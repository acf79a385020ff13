package dev.sheaf.server.flight;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.function.Supplier;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.apache.arrow.flight.impl.FlightServiceGrpc;

/// Refuses the uploads that Arrow's reader mishandles. It would wait for ever for a descriptor that
/// never comes, and would take a dictionary's delta for the whole dictionary, so storing wrong
/// values.
final class UploadGuard implements ServerInterceptor {
  private static final String DO_PUT = FlightServiceGrpc.getDoPutMethod().getFullMethodName();
  private final BudgetedAllocations allocations;

  UploadGuard(BudgetedAllocations allocations) {
    this.allocations = allocations;
  }

  static boolean isUpload(ServerCall<?, ?> call) {
    return call.getMethodDescriptor().getFullMethodName().equals(DO_PUT);
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (!isUpload(call)) {
      return next.startCall(call, headers);
    }
    call.request(1);
    return new GuardedUpload<>(call, () -> next.startCall(call, headers));
  }

  /// Starts the call's handler only once the descriptor has come.
  private final class GuardedUpload<Q> extends ForwardingServerCallListener<Q> {
    private final ServerCall<Q, ?> call;
    private final Supplier<ServerCall.Listener<Q>> start;
    private ServerCall.Listener<Q> handler = new ServerCall.Listener<>() {};
    private boolean started;
    private boolean refused;

    GuardedUpload(ServerCall<Q, ?> call, Supplier<ServerCall.Listener<Q>> start) {
      this.call = call;
      this.start = start;
    }

    @Override
    protected ServerCall.Listener<Q> delegate() {
      return handler;
    }

    @Override
    public void onMessage(Q message) {
      try {
        if (!refused) {
          admit(message);
        }
      } catch (SheafException e) {
        refuse(e);
      }
      if (refused) {
        ArrowMessages.close(message);
        return;
      }
      try {
        handler.onMessage(message);
      } catch (RuntimeException e) {
        refuse(invalid("Its schema cannot be read: " + e.getMessage()));
      }
    }

    @Override
    public void onHalfClose() {
      if (!started && !refused) {
        refuse(invalid("It is empty, without even a schema; send a batch, even one of no rows"));
      }
      handler.onHalfClose();
    }

    private void admit(Q message) {
      allocations.settle();
      if (ArrowMessages.isDictionaryDelta(message)) {
        throw invalid("Dictionary deltas are not supported; send each dictionary whole");
      }
      if (!started) {
        if (!ArrowMessages.hasDescriptor(message)) {
          throw invalid("It does not start with a descriptor");
        }
        handler = start.get();
        started = true;
      }
    }

    private void refuse(SheafException reason) {
      refused = true;
      call.close(StatusUtils.toGrpcStatus(FlightErrors.toFlight(reason).status()), new Metadata());
      handler.onCancel();
      handler = new ServerCall.Listener<>() {};
    }
  }

  private static SheafException invalid(String problem) {
    return new SheafException(ErrorCode.INVALID_INPUT, "The upload is refused. " + problem);
  }
}
