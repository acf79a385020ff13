package dev.sheaf.server.write;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Runs long tasks side by side, on threads of their own: one that held a query worker would keep
/// queries waiting for it.
public final class Crew {
  private Crew() {}

  /// Returns, or throws the first failure, once no task is running. The caller is one of `threads`.
  ///
  /// @param checkpoint runs before each task, and stops them all by throwing
  public static void run(List<Runnable> tasks, int threads, Runnable checkpoint) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable SheafException> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            for (int at = next.getAndIncrement();
                at < tasks.size() && failure.get() == null;
                at = next.getAndIncrement()) {
              checkpoint.run();
              tasks.get(at).run();
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, SheafException.from(e));
          }
        };
    List<Thread> helpers = new ArrayList<>();
    try {
      while (helpers.size() + 1 < Math.min(threads, tasks.size())) {
        helpers.add(Thread.ofPlatform().name("sheaf-crew").daemon().start(work));
      }
      work.run();
    } finally {
      helpers.forEach(Uninterruptibles::joinUninterruptibly);
    }
    SheafException first = failure.get();
    if (first != null) {
      throw first;
    }
  }
}
