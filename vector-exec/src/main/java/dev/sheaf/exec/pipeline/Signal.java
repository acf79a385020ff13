package dev.sheaf.exec.pipeline;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// An event that recurs, and that blocked drivers wait for. Its owner's lock guards it.
public final class Signal {
  private @Nullable CompletableFuture<Void> awaited;

  /// Completes at the next [#raise].
  public CompletableFuture<?> next() {
    if (awaited == null) {
      awaited = new CompletableFuture<>();
    }
    return awaited;
  }

  /// Puts the waiting drivers back in their queue. None of them runs on the calling thread.
  public void raise() {
    CompletableFuture<Void> raised = awaited;
    awaited = null;
    if (raised != null) {
      raised.complete(null);
    }
  }
}
