package dev.sheaf.server.peer;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.error.SheafException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/// Waits for what other nodes do, without losing sight of a statement's cancellation.
public final class Waiting {
  private static final Duration CHECK_EVERY = Duration.ofMillis(20);

  private Waiting() {}

  /// Waits for as long as it takes.
  ///
  /// @param checkpoint runs meanwhile, and gives up by throwing
  @CanIgnoreReturnValue
  public static <T> T on(CompletableFuture<T> result, Runnable checkpoint) {
    while (true) {
      try {
        var _ = Uninterruptibles.getUninterruptibly(result, CHECK_EVERY);
        return result.join();
      } catch (TimeoutException _) {
        checkpoint.run();
      } catch (ExecutionException e) {
        throw SheafException.from(e);
      }
    }
  }

  /// For what has a time limit of its own.
  @CanIgnoreReturnValue
  public static <T> T on(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }
}
