package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.arrow.ArrowExporter;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Sink.Push;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.statement.ResultSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/// Sends a query's rows to its client, no faster than the client reads them.
final class ResultStream implements Sink, Sink.Writer {
  /// Well below the 4 MiB that a gRPC client accepts by default.
  private static final long MESSAGE_BYTES = 1 << 20;

  /// How long rows may wait for others to share their message, while more keep coming.
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final ServerStreamListener listener;
  private final AtomicReference<CompletableFuture<?>> ready;
  private final MemoryScope memory;
  private final ArrowExporter exporter;
  private long lastSent = System.nanoTime();
  private long backlogBytes;

  private ResultStream(
      List<Field> fields,
      VectorSchemaRoot root,
      ServerStreamListener listener,
      AtomicReference<CompletableFuture<?>> ready,
      Workspace workspace) {
    this.listener = listener;
    this.ready = ready;
    this.memory = workspace.memory();
    this.exporter = new ArrowExporter(fields, root, MESSAGE_BYTES, workspace, this::send);
  }

  /// Runs the query, and ends the call when it ends. Returns after the first few milliseconds,
  /// since gRPC says that a stream is ready only once the call's handler has returned.
  static void run(
      Tickets.Entry ticket,
      ServerStreamListener listener,
      BufferAllocator allocator,
      Runnable onEnd) {
    var ready = new AtomicReference<CompletableFuture<?>>(new CompletableFuture<>());
    listener.setOnReadyHandler(() -> requireNonNull(ready.get()).complete(null));
    listener.setOnCancelHandler(ticket.cancellation()::cancel);
    // That handler is not called while this thread waits in a workload group's queue.
    Calls.cancelWithCall(ticket.cancellation());
    VectorSchemaRoot root = VectorSchemaRoot.create(ticket.schema(), allocator);
    listener.start(root);
    ResultSource query = ticket.rows();
    var _ =
        query
            .run(
                workspace -> new ResultStream(query.fields(), root, listener, ready, workspace),
                ticket.cancellation())
            .whenComplete(
                (_, failure) -> {
                  if (failure == null) {
                    listener.completed();
                  } else {
                    listener.error(FlightErrors.toFlight(failure));
                  }
                  root.close();
                  onEnd.run();
                });
  }

  @Override
  public Sink.Writer open() {
    return this;
  }

  @Override
  public Push push(Batch batch) {
    if (backlogBytes > 0) {
      memory.unreserve(backlogBytes);
      backlogBytes = 0;
    }
    exporter.append(batch);
    if (System.nanoTime() - lastSent > LINGER_NANOS) {
      exporter.flush();
    }
    if (listener.isReady()) {
      return Push.NEEDS_INPUT;
    }
    CompletableFuture<?> next = new CompletableFuture<>();
    ready.set(next);
    // The stream may have become ready just before the future was in place.
    return listener.isReady() ? Push.NEEDS_INPUT : new Push.Blocked(next);
  }

  @Override
  public void finish() {
    exporter.flush();
  }

  /// One batch of very long strings can be many messages, which gRPC queues without a limit.
  private void send() {
    if (!listener.isReady()) {
      memory.reserve(exporter.bytes());
      backlogBytes += exporter.bytes();
    }
    listener.putNext();
    lastSent = System.nanoTime();
  }
}
