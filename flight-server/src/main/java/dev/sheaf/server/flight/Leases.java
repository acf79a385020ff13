package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.time.Duration;
import java.util.function.Function;

/// Things that clients have opened and may never close, by ids that cannot be guessed. One is
/// closed when it has been idle for too long, or when it is the longest idle and others need its
/// room.
final class Leases<T> implements AutoCloseable {
  private final Cache<String, Held<T>> byId;
  private final Multiset<String> inUse = ConcurrentHashMultiset.create();
  private final String whenGone;

  private record Held<T>(T value, Runnable closer, int weight) {}

  /// @param whenGone what a client is told of an id that is unknown
  Leases(Ticker clock, Duration idleLimit, long mostWeight, String whenGone) {
    this.whenGone = whenGone;
    this.byId =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .ticker(clock)
            .expireAfterAccess(idleLimit)
            .maximumWeight(mostWeight)
            .weigher((String _, Held<T> held) -> held.weight)
            .removalListener(
                (RemovalNotification<String, Held<T>> gone) ->
                    requireNonNull(gone.getValue()).closer.run())
            .build();
  }

  String add(String id, T value, Runnable closer, long weight) {
    byId.put(id, new Held<>(value, closer, Ints.saturatedCast(weight)));
    return id;
  }

  /// It is not idle until [#release].
  T acquire(String id) {
    Held<T> held = byId.getIfPresent(id);
    if (held == null) {
      throw new SheafException(ErrorCode.NOT_FOUND, whenGone);
    }
    inUse.add(id);
    return held.value;
  }

  void release(String id) {
    touch(id);
    inUse.remove(id);
  }

  <R> R with(String id, Function<T, R> use) {
    T value = acquire(id);
    try {
      return use.apply(value);
    } finally {
      release(id);
    }
  }

  /// False if it had ended.
  boolean end(String id) {
    return byId.asMap().remove(id) != null;
  }

  /// Closes those that have expired. It must be called far more often than they do.
  void sweep() {
    inUse.elementSet().forEach(this::touch);
    byId.cleanUp();
  }

  @Override
  public void close() {
    byId.invalidateAll();
  }

  private void touch(String id) {
    var _ = byId.getIfPresent(id);
  }
}
