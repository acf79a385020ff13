package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.error.SheafException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Runs tasks side by side. The caller works on them too, and never waits for a helper that has not
/// begun, so helpers may come from a pool that is busy.
///
/// @param threads the most that work at once, with the caller
/// @param takesTurns whether a helper queues again after each task, behind its pool's other work
public record Crew(Executor helpers, int threads, boolean takesTurns) {
  public static final Crew ALONE = new Crew(Runnable::run, 1, false);

  /// For long tasks, which would keep queries waiting if they held the workers.
  public static Crew withOwnThreads(int threads) {
    return new Crew(
        task -> Thread.ofPlatform().name("sheaf-crew").daemon().start(task), threads, false);
  }

  public Crew atMost(long most) {
    return new Crew(helpers, Math.clamp(most, 1, threads), takesTurns);
  }

  /// Starts the tasks in order. Returns, or throws the first failure, once none is running.
  ///
  /// @param checkpoint runs before each task, and stops them all by throwing
  public void run(List<Runnable> tasks, Runnable checkpoint) {
    Job job = new Job(tasks, checkpoint);
    for (int helper = 1; helper < Math.min(threads, tasks.size()); helper++) {
      job.askForHelp();
    }
    job.runAll();
    job.ended.acquireUninterruptibly(tasks.size());
    SheafException first = job.failure.get();
    if (first != null) {
      throw first;
    }
  }

  private final class Job {
    private final List<Runnable> tasks;
    private final Runnable checkpoint;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore ended = new Semaphore(0);
    private final AtomicReference<@Nullable SheafException> failure = new AtomicReference<>();

    Job(List<Runnable> tasks, Runnable checkpoint) {
      this.tasks = tasks;
      this.checkpoint = checkpoint;
    }

    void askForHelp() {
      try {
        helpers.execute(takesTurns ? this::takeTurn : this::runAll);
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, SheafException.from(e));
      }
    }

    void runAll() {
      for (boolean more = true; more; ) {
        more = runNext();
      }
    }

    private void takeTurn() {
      if (runNext()) {
        askForHelp();
      }
    }

    /// Returns whether any task is left.
    boolean runNext() {
      int at = next.getAndIncrement();
      if (at < tasks.size()) {
        try {
          if (failure.get() == null) {
            checkpoint.run();
            tasks.get(at).run();
          }
        } catch (RuntimeException | Error e) {
          failure.compareAndSet(null, SheafException.from(e));
        } finally {
          ended.release();
        }
      }
      return next.get() < tasks.size();
    }
  }
}
