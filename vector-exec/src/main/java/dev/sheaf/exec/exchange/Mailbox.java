package dev.sheaf.exec.exchange;

import dev.sheaf.exec.pipeline.Signal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A bounded queue of [Messages] from some writers to some readers, on any threads.
public final class Mailbox {
  private final long mostBytes;
  private final Deque<ByteBuffer> queue = new ArrayDeque<>();
  private final Signal arrival = new Signal();
  private final Signal room = new Signal();
  private final CompletableFuture<Void> declined = new CompletableFuture<>();
  private volatile Runnable watcher = () -> {};
  private long bytes;
  private int writers;

  public Mailbox(int writers, long mostBytes) {
    this.writers = writers;
    this.mostBytes = mostBytes;
  }

  /// Always takes the message, and returns what to wait for before the next, if anything.
  public @Nullable CompletableFuture<?> put(ByteBuffer message) {
    CompletableFuture<?> wait;
    synchronized (this) {
      if (declined.isDone()) {
        return null;
      }
      queue.add(message);
      bytes += message.remaining();
      wait = bytes > mostBytes ? room.next() : null;
      arrival.raise();
    }
    watcher.run();
    return wait;
  }

  /// A writer's last call, which says that it has put everything. One that fails never makes it.
  public void end() {
    synchronized (this) {
      writers--;
      arrival.raise();
    }
    watcher.run();
  }

  public synchronized @Nullable ByteBuffer poll() {
    ByteBuffer message = queue.poll();
    bytes -= message == null ? 0 : message.remaining();
    if (bytes <= mostBytes / 2) {
      room.raise();
    }
    return message;
  }

  public synchronized boolean isDrained() {
    return writers == 0 && queue.isEmpty();
  }

  /// Tells the writers that no more is wanted.
  public void decline() {
    declined.complete(null);
    synchronized (this) {
      queue.clear();
      bytes = 0;
      room.raise();
    }
  }

  public CompletableFuture<?> declined() {
    return declined;
  }

  /// For a reader that is no pipeline. It runs on a writer's thread after each change.
  public void watch(Runnable reader) {
    watcher = reader;
  }

  /// Completes once there is a message, or none will come.
  synchronized CompletableFuture<?> arrival() {
    return queue.isEmpty() && writers > 0
        ? arrival.next()
        : CompletableFuture.completedFuture(null);
  }
}
