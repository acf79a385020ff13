package dev.sheaf.server.node;

import dev.sheaf.server.write.Registration;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;

/// The system's clock, which a test may put forward. Every log entry asks it for the time, so it
/// can also do something just before a statement's next write registers.
final class TestClock implements InstantSource {
  private static final ThreadLocal<Runnable> BEFORE_REGISTRATION = new ThreadLocal<>();
  private volatile Duration ahead = Duration.ZERO;

  @Override
  public Instant instant() {
    Runnable action = BEFORE_REGISTRATION.get();
    if (action != null && isRegistering()) {
      BEFORE_REGISTRATION.remove();
      CompletableFuture.runAsync(action, Thread.ofPlatform()::start).join();
    }
    return Instant.now().plus(ahead);
  }

  synchronized void advance(Duration time) {
    ahead = ahead.plus(time);
  }

  /// A flush or a compaction on this thread has by then chosen its rows, but written nothing.
  void onceBeforeRegistration(Runnable action) {
    BEFORE_REGISTRATION.set(action);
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
