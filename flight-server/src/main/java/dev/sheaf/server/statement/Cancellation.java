package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// A caller's means to stop a statement, from any thread, before or while it runs.
public final class Cancellation {
  /// Every call is cancelled as it ends, so the exception is made only if somebody wants it.
  private final CompletableFuture<Supplier<SheafException>> reason = new CompletableFuture<>();

  public void cancel() {
    reason.complete(() -> new SheafException(ErrorCode.CANCELLED, "The statement was cancelled"));
  }

  /// Makes the statement fail with `cause`, unless it has ended or has begun to commit.
  public void cancel(SheafException cause) {
    reason.complete(() -> cause);
  }

  void onCancel(Consumer<Supplier<SheafException>> action) {
    var _ = reason.thenAccept(action);
  }

  /// Throws the reason, once there is one.
  public void check() {
    if (reason.isDone()) {
      throw reason.join().get();
    }
  }
}
