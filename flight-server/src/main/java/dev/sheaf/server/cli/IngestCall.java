package dev.sheaf.server.cli;

import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.InvalidProtocolBufferException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightClient.ClientStreamListener;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;

/// The client's side of one bulk ingest.
public final class IngestCall implements FlightClient.PutListener {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private final CompletableFuture<Long> written = new CompletableFuture<>();
  private volatile long count;

  public long run(ClientStreamListener stream, Consumer<Runnable> rows) {
    try {
      rows.accept(() -> send(stream));
    } catch (RuntimeException | Error e) {
      if (written.isCompletedExceptionally()) {
        return written.join();
      }
      // Unlike a stream that ends, one that breaks makes the server discard what it has.
      stream.error(e);
      throw e;
    }
    stream.completed();
    return written.join();
  }

  /// Arrow's own wait for the stream spins, on a core that the server may need.
  private void send(ClientStreamListener stream) {
    while (!stream.isReady() && !written.isDone()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    checkState(!written.isDone(), "The server ended the load early");
    stream.putNext();
  }

  @Override
  public void onNext(PutResult result) {
    try {
      count =
          DoPutUpdateResult.parseFrom(result.getApplicationMetadata().nioBuffer()).getRecordCount();
    } catch (InvalidProtocolBufferException e) {
      written.completeExceptionally(e);
    }
  }

  @Override
  public void onError(Throwable failure) {
    written.completeExceptionally(StatusUtils.fromThrowable(failure));
  }

  @Override
  public void onCompleted() {
    written.complete(count);
  }

  @Override
  public boolean isCancelled() {
    return written.isDone();
  }

  @Override
  public void getResult() {
    written.join();
  }
}
