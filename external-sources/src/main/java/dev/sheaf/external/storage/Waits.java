package dev.sheaf.external.storage;
import dev.sheaf.exec.error.SheafException;
import java.util.function.Supplier;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletableFuture;

/// Runs what may wait for a source on a thread of its own, so that it holds none of the workers.
public final class Waits {
  private Waits() {}

  public static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Thread.ofVirtual().name("sheaf-source")::start);
  }

  public static <T> T resultOf(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }
}
