package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One run of a statement's pipelines.
///
/// Drivers that can make progress wait in the execution's own queue. A *runner* is a turn on a
/// thread: it works through that queue for one slice of time, and then goes to the back of the
/// pool's queue, which is what makes the pool fair between queries.
public final class Execution {
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /// Until this age, a query stays on one thread: waking another would cost more than it saves.
  private static final long TINY_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

  private final Executor executor;
  private final ScheduledExecutorService timer;
  private final int maxThreads;

  private final CompletableFuture<Void> result = new CompletableFuture<>();
  private final Agenda agenda = new Agenda();
  private final Set<Driver> open = new HashSet<>();
  private final Deque<Driver> ready = new ArrayDeque<>();
  private final List<Task> tasks;
  private long startNanos;
  private int runners;
  private boolean alarmSet;
  private boolean ended;
  private volatile @Nullable SheafException failure;

  Execution(
      PipelineGraph graph, Executor executor, ScheduledExecutorService timer, int maxThreads) {
    this.executor = executor;
    this.timer = timer;
    this.maxThreads = maxThreads;

    this.tasks = graph.tasksFrom(0);
    agenda.add(tasks);
  }

  /// Starts the work and does its first slice on the calling thread, where a tiny query also ends.
  ///
  /// @return completes once no thread touches the statement's memory; fails with a [SheafException]
  public CompletableFuture<Void> start() {
    synchronized (this) {
      if (ended) {
        return result;
      }
      startNanos = System.nanoTime();
      runners++;
    }
    try {
      startDueTasks();
    } catch (RuntimeException | Error e) {
      recordFailure(e);
    }
    runSlice();
    return result;
  }

  /// Starts the work and waits for it.
  public void run() {
    try {
      start().join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }

  /// How far its sources have got, leaving out those of loops.
  public Completion completion() {
    return tasks.stream()
        .flatMap(
            task -> task instanceof Pipeline pipeline ? pipeline.legs.stream() : Stream.empty())
        .map(leg -> leg.source.part().completion())
        .reduce(Completion.UNKNOWN, Completion::plus);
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
          case Driver.Outcome.EndedLeg(Leg leg) -> {
            finish(leg);
            resume(driver);
          }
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
    callForHelp();
    return driver;
  }

  /// Finds threads for the waiting drivers. A tiny query sets an alarm instead, since the step that
  /// its one thread is about to take may be a long one.
  private synchronized void callForHelp() {
    if (ready.isEmpty() || runners >= maxThreads || failure != null) {
      return;
    }
    long tinyFor = startNanos + TINY_NANOS - System.nanoTime();
    if (tinyFor <= 0) {
      addRunners(ready.size());
    } else if (!alarmSet) {
      alarmSet = true;
      var _ = timer.schedule(this::callForHelp, tinyFor, TimeUnit.NANOSECONDS);
    }
  }

  private boolean isTiny() {
    return System.nanoTime() - startNanos < TINY_NANOS;
  }

  private synchronized void wake(Driver driver) {
    ready.add(driver);
  }

  private synchronized void resume(Driver driver) {
    ready.addFirst(driver);
  }

  private void wakeAfter(CompletableFuture<?> event, Driver driver) {
    var _ = event.whenComplete((_, _) -> unblock(driver));
  }

  private synchronized void unblock(Driver driver) {
    if (failure == null) {
      ready.add(driver);
      if (runners == 0 || !isTiny()) {
        addRunners(1);
      } else {
        callForHelp();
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
    synchronized (this) {
      open.remove(driver);
    }
    if (pipeline.driversLeft.decrementAndGet() == 0) {
      long start = System.nanoTime();
      pipeline.sink.part().finish();
      pipeline.sink.profile().record(System.nanoTime() - start, 0);
      finish(pipeline);
    }
  }

  private void finish(Task task) {
    agenda.finish(task);
    startDueTasks();
  }

  /// Runs on a runner, which goes on to take one of the new drivers and to call for more runners.
  private void startDueTasks() {
    for (Task task = agenda.takeDue(); task != null && failure == null; task = agenda.takeDue()) {
      switch (task) {
        case Pipeline pipeline -> startDrivers(pipeline);
        case Leg leg -> leg.due.complete(null);
        case Task.Action action -> {
          action.work.run();
          agenda.finish(action);
        }
        case Task.Loop loop -> {
          PipelineGraph round = loop.rounds.next();
          if (round == null) {
            agenda.finish(loop);
          } else {
            agenda.addRound(loop, round.tasksFrom(0));
          }
        }
      }
    }
  }

  private void startDrivers(Pipeline pipeline) {
    int count = pipeline.drivers(maxThreads);
    pipeline.driversLeft.set(count);
    List<Driver> drivers = new ArrayList<>(count);
    for (int rank = 0; rank < count; rank++) {
      drivers.add(new Driver(pipeline, rank, count));
    }
    synchronized (this) {
      open.addAll(drivers);
      ready.addAll(drivers);
    }
  }

  private synchronized void recordFailure(Throwable cause) {
    if (failure == null && !ended) {
      failure = SheafException.from(cause);
    }
  }

  private void endIfIdle() {
    SheafException outcome;
    synchronized (this) {
      if (ended || runners > 0 || (failure == null && !agenda.isDone())) {
        return;
      }
      ended = true;
      outcome = failure;
    }
    try {
      open.forEach(Driver::abandon);
    } finally {
      if (outcome == null) {
        result.complete(null);
      } else {
        result.completeExceptionally(outcome);
      }
    }
  }
}
