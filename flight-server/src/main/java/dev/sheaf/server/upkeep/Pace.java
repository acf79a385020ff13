package dev.sheaf.server.upkeep;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// A checkpoint for background work on one thread, which while it should yield, rests for twice as
/// long as it works.
final class Pace implements Runnable {
  static final Duration LONGEST_REST = Duration.ofMillis(200);
  private static final long STINT_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final BooleanSupplier shouldYield;
  private final Runnable checkpoint;
  private long since = System.nanoTime();

  Pace(BooleanSupplier shouldYield, Runnable checkpoint) {
    this.shouldYield = shouldYield;
    this.checkpoint = checkpoint;
  }

  @Override
  public void run() {
    checkpoint.run();
    long worked = System.nanoTime() - since;
    if (worked > STINT_NANOS) {
      if (shouldYield.getAsBoolean()) {
        LockSupport.parkNanos(Math.min(2 * worked, LONGEST_REST.toNanos()));
      }
      since = System.nanoTime();
    }
  }
}
