package dev.sheaf.server.write;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The thread that flushes buffers and deletes freed files.
public final class Maintenance implements AutoCloseable {
  private static final Logger LOGGER = LoggerFactory.getLogger(Maintenance.class);
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /// A flush that failed is not tried again at once, since each try costs log entries.
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Flusher flusher;
  private final Reconciler reconciler;
  private final Thread thread;
  private final Map<String, Long> failedAt = new HashMap<>();
  private volatile boolean closing;

  private Maintenance(Flusher flusher, Reconciler reconciler) {
    this.flusher = flusher;
    this.reconciler = reconciler;
    this.thread = Thread.ofPlatform().name("sheaf-maintenance").daemon().unstarted(this::run);
  }

  public static Maintenance start(Flusher flusher, Reconciler reconciler) {
    Maintenance maintenance = new Maintenance(flusher, reconciler);
    maintenance.thread.start();
    return maintenance;
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  /// Abandons a flush in progress, and deletes what can be deleted.
  @Override
  public void close() {
    closing = true;
    wake();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void run() {
    while (!closing) {
      failedAt.values().removeIf(time -> System.nanoTime() - time > RETRY_NANOS);
      deleteFreedFiles();
      for (long table : flusher.dueTables()) {
        attempt("flush table " + table, () -> flusher.flush(table, this::checkOpen));
      }
      if (!closing) {
        LockSupport.parkNanos(PERIOD_NANOS);
      }
    }
    deleteFreedFiles();
  }

  private void deleteFreedFiles() {
    attempt("delete freed segments", reconciler::deleteFreedFiles);
  }

  private void attempt(String name, Runnable task) {
    if (failedAt.containsKey(name)) {
      return;
    }
    try {
      task.run();
    } catch (RuntimeException | OutOfMemoryError e) {
      SheafException failure = SheafException.from(e);
      if (failure.code() != ErrorCode.CONFLICT && failure.code() != ErrorCode.CANCELLED) {
        failedAt.put(name, System.nanoTime());
        LOGGER.warn("Could not {}; will try again", name, failure);
      }
    }
  }

  private void checkOpen() {
    if (closing) {
      throw new SheafException(ErrorCode.CANCELLED, "The node is stopping");
    }
  }
}
