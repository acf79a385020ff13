package dev.sheaf.external.storage;

import dev.sheaf.exec.error.SheafException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;

/// Runs what may wait for a source on a thread of its own, so that it holds none of the workers.
public final class Waits {
  private static final int AT_ONCE = 32;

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

  /// Does the work on several items at once. The first failure ends it.
  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    try {
      return items.stream().gather(Gatherers.mapConcurrent(AT_ONCE, work)).toList();
    } catch (RuntimeException e) {
      throw SheafException.from(e);
    }
  }
}
