package dev.sheaf.server.cli;

import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.sheaf.exec.error.SheafException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightClient.ClientStreamListener;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;
import org.apache.arrow.memory.ArrowBuf;

/// The client's side of one bulk ingest.
public final class IngestCall implements FlightClient.PutListener {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private final CompletableFuture<byte[]> written = new CompletableFuture<>();
  private volatile byte[] answer = new byte[0];

  /// Returns the number of rows written.
  public long run(ClientStreamListener stream, Consumer<Runnable> rows) {
    return countOf(send(stream, rows));
  }

  static long countOf(byte[] answer) {
    try {
      return DoPutUpdateResult.parseFrom(answer).getRecordCount();
    } catch (InvalidProtocolBufferException e) {
      throw SheafException.from(e);
    }
  }

  /// Returns the server's answer, which may come before all has been sent.
  byte[] send(ClientStreamListener stream, Consumer<Runnable> rows) {
    try {
      rows.accept(() -> send(stream));
    } catch (RuntimeException | Error e) {
      if (written.isDone()) {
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
    ArrowBuf metadata = result.getApplicationMetadata();
    byte[] bytes = new byte[(int) metadata.readableBytes()];
    metadata.getBytes(metadata.readerIndex(), bytes);
    answer = bytes;
  }

  @Override
  public void onError(Throwable failure) {
    written.completeExceptionally(StatusUtils.fromThrowable(failure));
  }

  @Override
  public void onCompleted() {
    written.complete(answer);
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
