package dev.sheaf.server.node;

import dev.sheaf.server.write.Registration;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/// The system's clock, which a test may put forward. Every log entry asks it for the time, so it
/// can also do something just before a statement's next write registers.
final class TestClock implements InstantSource {
  private final AtomicReference<Hook> beforeRegistration = new AtomicReference<>();
  private volatile Duration ahead = Duration.ZERO;

  /// A statement may move from its caller's thread to the pool's. Upkeep has threads of its own.
  private record Hook(Thread caller, Runnable action) {
    boolean isFor(Thread thread) {
      return thread.equals(caller) || thread.getName().startsWith("sheaf-worker-");
    }
  }

  @Override
  public Instant instant() {
    Hook hook = beforeRegistration.get();
    if (hook != null
        && hook.isFor(Thread.currentThread())
        && isRegistering()
        && beforeRegistration.compareAndSet(hook, null)) {
      CompletableFuture.runAsync(hook.action, Thread.ofPlatform()::start).join();
    }
    return Instant.now().plus(ahead);
  }

  synchronized void advance(Duration time) {
    ahead = ahead.plus(time);
  }

  /// A flush or a compaction on this thread has by then chosen its rows, but written nothing.
  void onceBeforeRegistration(Runnable action) {
    beforeRegistration.set(new Hook(Thread.currentThread(), action));
  }

  /// A literal for a moment after every write so far, and before every later one.
  String mark() {
    String now = "TIMESTAMPTZ '" + instant().truncatedTo(ChronoUnit.MICROS) + "'";
    advance(Duration.ofMillis(1));
    return now;
  }

  private static boolean isRegistering() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getClassName().equals(Registration.class.getName())));
  }
}
