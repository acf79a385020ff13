package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Shelf;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Things that clients have opened and may never close, by ids that cannot be guessed. Each is for
/// the user who opened it, and is closed when it leaves the [Shelf].
final class Leases<T> implements AutoCloseable {
  private final Shelf<Held<T>> byId;
  private final Multiset<String> inUse = ConcurrentHashMultiset.create();
  private final String whenGone;

  private record Held<T>(T value, long userId, Runnable closer) {}

  /// @param whenGone what a client is told of an id that is unknown
  Leases(Ticker clock, Duration idleLimit, long mostWeight, String whenGone) {
    this.whenGone = whenGone;
    this.byId = new Shelf<>(clock, idleLimit, mostWeight, held -> held.closer.run());
  }

  String add(Owned id, T value, Runnable closer, long weight) {
    byId.put(id.id(), id.userId(), new Held<>(value, id.userId(), closer), weight);
    return id.id();
  }

  /// It is not idle until [#release].
  T acquire(Owned id) {
    Held<T> held = find(id);
    if (held == null) {
      throw new SheafException(ErrorCode.NOT_FOUND, whenGone);
    }
    inUse.add(id.id());
    return held.value;
  }

  void release(String id) {
    touch(id);
    inUse.remove(id);
  }

  <R> R with(Owned id, Function<T, R> use) {
    T value = acquire(id);
    try {
      return use.apply(value);
    } finally {
      release(id.id());
    }
  }

  /// False if it had ended.
  boolean end(Owned id) {
    Held<T> held = find(id) == null ? null : byId.remove(id.id());
    if (held != null) {
      held.closer.run();
    }
    return held != null;
  }

  /// Closes those that have expired. It must be called far more often than they do.
  void sweep() {
    inUse.elementSet().forEach(this::touch);
    byId.sweep();
  }

  @Override
  public void close() {
    byId.clear();
  }

  private @Nullable Held<T> find(Owned id) {
    Held<T> held = byId.get(id.id());
    return held != null && held.userId == id.userId() ? held : null;
  }

  private void touch(String id) {
    var _ = byId.get(id);
  }
}
