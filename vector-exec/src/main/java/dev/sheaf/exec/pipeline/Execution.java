package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One run of a statement's pipelines.
///
/// Drivers that can make progress wait in the execution's own queue. A *runner* is a turn on a
/// thread: it works through that queue for one slice of time, and then goes to the back of the
/// pool's queue, which is what makes the pool fair between queries.
public final class Execution {
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /// Until this age, a query stays on one thread: waking another costs more than they do.
  private static final long TINY_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private final Executor executor;
  private final int maxThreads;
  private final boolean timed;
  private final CompletableFuture<Void> completion = new CompletableFuture<>();
  private final List<Pipeline> waiting;
  private final Map<Pipeline, Integer> driversLeft = new HashMap<>();
  private final Set<Pipeline> finished = new HashSet<>();
  private final Set<Driver> open = new HashSet<>();
  private final Deque<Driver> ready = new ArrayDeque<>();
  private final int pipelineCount;
  private long startNanos;
  private int runners;
  private boolean ended;
  private @Nullable SheafException failure;

  Execution(List<Pipeline> pipelines, Executor executor, int maxThreads, boolean timed) {
    this.waiting = new ArrayList<>(pipelines);
    this.pipelineCount = pipelines.size();
    this.executor = executor;
    this.maxThreads = maxThreads;
    this.timed = timed;
  }

  /// Starts the work and does its first slice on the calling thread, where a tiny query also ends.
  ///
  /// @return completes once no thread touches the statement's memory; fails with a [SheafException]
  public CompletableFuture<Void> start() {
    synchronized (this) {
      if (ended) {
        return completion;
      }
      startNanos = System.nanoTime();
      runners++;
    }
    try {
      startUnblockedPipelines();
    } catch (RuntimeException | Error e) {
      recordFailure(e);
    }
    runSlice();
    return completion;
  }

  /// Starts the work and waits for it.
  public void run() {
    try {
      start().join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }

  public void cancel() {
    fail(new SheafException(ErrorCode.CANCELLED, "The statement was cancelled"));
  }

  /// Stops the work within a slice of time. Does nothing if it has already ended.
  public void fail(Throwable cause) {
    recordFailure(cause);
    endIfIdle();
  }

  private void runSlice() {
    long deadline = System.nanoTime() + SLICE_NANOS;
    for (Driver driver = nextDriver(deadline); driver != null; driver = nextDriver(deadline)) {
      try {
        switch (driver.run(isTiny() ? startNanos + TINY_NANOS : deadline)) {
          case Driver.Outcome.OutOfTime _ -> wake(driver);
          case Driver.Outcome.Blocked(CompletableFuture<?> until) -> wakeAfter(until, driver);
          case Driver.Outcome.Finished _ -> retire(driver);
        }
      } catch (RuntimeException | Error e) {
        recordFailure(e);
      }
    }
    endIfIdle();
  }

  /// The driver to run, or null once this runner has ended or gone to the back of the queue.
  private synchronized @Nullable Driver nextDriver(long deadline) {
    if (failure != null || ready.isEmpty()) {
      runners--;
      return null;
    }
    if (System.nanoTime() - deadline >= 0) {
      executor.execute(this::runSlice);
      return null;
    }
    Driver driver = ready.remove();
    if (!isTiny()) {
      addRunners(ready.size());
    }
    return driver;
  }

  private boolean isTiny() {
    return System.nanoTime() - startNanos < TINY_NANOS;
  }

  private synchronized void wake(Driver driver) {
    ready.add(driver);
  }

  private void wakeAfter(CompletableFuture<?> event, Driver driver) {
    var _ = event.whenComplete((_, _) -> unblock(driver));
  }

  private synchronized void unblock(Driver driver) {
    if (failure == null) {
      ready.add(driver);
      if (runners == 0 || !isTiny()) {
        addRunners(1);
      }
    }
  }

  private void addRunners(int wanted) {
    for (int added = 0; added < wanted && runners < maxThreads; added++) {
      executor.execute(this::runSlice);
      runners++;
    }
  }

  private void retire(Driver driver) {
    Pipeline pipeline = driver.pipeline();
    boolean last;
    synchronized (this) {
      open.remove(driver);
    }
    driver.close();
    synchronized (this) {
      last = driversLeft.merge(pipeline, -1, Integer::sum) == 0;
    }
    if (last) {
      long start = System.nanoTime();
      pipeline.sink.part().finish();
      pipeline.sink.profile().record(timed ? System.nanoTime() - start : 0, 0);
      synchronized (this) {
        finished.add(pipeline);
      }
      startUnblockedPipelines();
    }
  }

  /// Runs on a runner, which goes on to take one of the new drivers and to call for more runners.
  private void startUnblockedPipelines() {
    for (Pipeline pipeline = takeUnblocked(); pipeline != null; pipeline = takeUnblocked()) {
      int count = Math.clamp(pipeline.source.part().parallelism(), 1, maxThreads);
      List<Driver> drivers = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        drivers.add(new Driver(pipeline, timed));
        synchronized (this) {
          open.add(drivers.getLast());
        }
      }
      synchronized (this) {
        driversLeft.put(pipeline, count);
        ready.addAll(drivers);
      }
    }
  }

  private synchronized @Nullable Pipeline takeUnblocked() {
    for (int i = 0; i < waiting.size() && failure == null; i++) {
      if (finished.containsAll(waiting.get(i).prerequisites)) {
        return waiting.remove(i);
      }
    }
    return null;
  }

  private synchronized void recordFailure(Throwable cause) {
    if (failure == null && !ended) {
      failure = SheafException.from(cause);
    }
  }

  private void endIfIdle() {
    SheafException outcome;
    synchronized (this) {
      if (ended || runners > 0 || (failure == null && finished.size() < pipelineCount)) {
        return;
      }
      ended = true;
      outcome = failure;
    }
    try {
      open.forEach(Driver::close);
    } finally {
      if (outcome == null) {
        completion.complete(null);
      } else {
        completion.completeExceptionally(outcome);
      }
    }
  }
}
