package dev.sheaf.server.peer;

import io.grpc.stub.ServerCallStreamObserver;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.flight.impl.Flight;
import org.jspecify.annotations.Nullable;

/// The sending end of a stream to another node. Any thread may use it, also after its end.
public final class Outlet<A> {
  private final Call<?, A> call;
  private final ServerCallStreamObserver<Flight.FlightData> stream;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile Runnable onReady = () -> {};
  private boolean hasEnded;

  Outlet(Call<?, A> call, ServerCallStreamObserver<Flight.FlightData> stream) {
    this.call = call;
    this.stream = stream;
    stream.setOnCancelHandler(() -> closed.complete(null));
    stream.setOnCloseHandler(() -> closed.complete(null));
    stream.setOnReadyHandler(() -> onReady.run());
  }

  /// Completes once nothing more can be sent: the stream has ended, or its reader has gone.
  public CompletableFuture<Void> closed() {
    return closed;
  }

  /// Whether the reader keeps up.
  public boolean isReady() {
    return stream.isReady();
  }

  /// It runs on a network thread, and must not wait.
  public void whenReady(Runnable listener) {
    onReady = listener;
  }

  public void send(A message) {
    Flight.FlightData data =
        Flight.FlightData.newBuilder().setDataBody(call.encode(message)).build();
    synchronized (this) {
      if (!hasEnded) {
        stream.onNext(data);
      }
    }
  }

  public synchronized void end(@Nullable Throwable failure) {
    if (!hasEnded) {
      hasEnded = true;
      if (failure == null) {
        stream.onCompleted();
      } else {
        stream.onError(Statuses.of(failure));
      }
    }
  }
}
