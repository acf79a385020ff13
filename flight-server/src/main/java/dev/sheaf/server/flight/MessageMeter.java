package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import io.grpc.Context;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.function.Consumer;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.jspecify.annotations.Nullable;

/// Counts a large message against the budget while it arrives, since gRPC holds all of it before it
/// tells anyone. A call whose message does not fit is ended.
final class MessageMeter extends ServerStreamTracer.Factory implements ServerInterceptor {
  /// Of anything but an upload. It is read onto the heap, and one that is too large is refused only
  /// when this much has arrived.
  static final int LARGEST_REQUEST = 48 << 20;

  private static final long STEP = 4 << 20;
  private static final Context.Key<Meter> METER = Context.key("meter");

  private final MemoryBudget budget;

  MessageMeter(MemoryBudget budget) {
    this.budget = budget;
  }

  @Override
  public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
    return new Meter();
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Meter meter = METER.get();
    ServerCall.Listener<Q> listener = next.startCall(call, headers);
    meter.limit = UploadGuard.isUpload(call) ? Long.MAX_VALUE : LARGEST_REQUEST;
    meter.refusal =
        reason -> {
          call.close(
              StatusUtils.toGrpcStatus(FlightErrors.toFlight(reason).status()), new Metadata());
          listener.onCancel();
        };
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(listener) {
      @Override
      public void onMessage(Q message) {
        // Only afterwards, so that the budget is seen to cover both the message and its copy.
        try {
          super.onMessage(message);
        } finally {
          meter.releaseWhole();
        }
      }
    };
  }

  static SheafException tooLarge(RuntimeException cause) {
    return new SheafException(
        ErrorCode.OUT_OF_MEMORY,
        "A record batch is larger than the free memory; send smaller ones",
        cause);
  }

  private final class Meter extends ServerStreamTracer {
    private volatile long limit = Long.MAX_VALUE;
    private volatile @Nullable Consumer<SheafException> refusal;
    private boolean ended;

    // Of the message that is arriving.
    private long arrived;
    private long reserved;

    /// For messages that are whole, and have yet to be copied out.
    private long reservedForWhole;

    @Override
    public Context filterContext(Context context) {
      return context.withValue(METER, this);
    }

    @Override
    public void inboundWireSize(long bytes) {
      Consumer<SheafException> refuse = refusal;
      try {
        if (refuse != null) {
          count(bytes);
        }
      } catch (SheafException e) {
        requireNonNull(refuse).accept(e);
      }
    }

    @Override
    public synchronized void inboundMessageRead(int number, long wireSize, long size) {
      reservedForWhole += reserved;
      reserved = 0;
      arrived = 0;
    }

    @Override
    public synchronized void streamClosed(Status status) {
      ended = true;
      inboundMessageRead(0, 0, 0);
      releaseWhole();
    }

    synchronized void releaseWhole() {
      if (reservedForWhole > 0) {
        budget.unreserve(reservedForWhole);
        reservedForWhole = 0;
      }
    }

    private synchronized void count(long bytes) {
      arrived += bytes;
      long more = arrived - reserved;
      if (ended || more < STEP) {
        return;
      }
      ended = true;
      if (arrived > limit) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED, "A request may have up to %d MiB".formatted(limit >> 20));
      }
      try {
        budget.reserve(more);
      } catch (SheafException e) {
        throw tooLarge(e);
      }
      reserved += more;
      ended = false;
    }
  }
}
