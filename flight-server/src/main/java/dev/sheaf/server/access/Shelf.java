package dev.sheaf.server.access;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Things that users have left with the server, by id. One goes when it has been idle for too long.
/// When there is no room, the user who has the most gives up their longest idle, so that nobody can
/// push out another's few.
public final class Shelf<T> {
  private final Ticker clock;
  private final Duration idleLimit;
  private final long mostWeight;
  private final Consumer<T> whenGone;

  /// The longest idle first.
  private final SequencedMap<String, Item<T>> byId = new LinkedHashMap<>();

  private final Map<Long, Holder> byUser = new HashMap<>();
  private long weight;

  private record Item<T>(T value, long userId, long weight, long usedNanos) {}

  private static final class Holder {
    final SequencedSet<String> ids = new LinkedHashSet<>();
    long weight;
  }

  /// @param whenGone hears of what has expired or made way, with no lock held
  public Shelf(Ticker clock, Duration idleLimit, long mostWeight, Consumer<T> whenGone) {
    this.clock = clock;
    this.idleLimit = idleLimit;
    this.mostWeight = mostWeight;
    this.whenGone = whenGone;
  }

  public void put(String id, long userId, T value, long itsWeight) {
    List<T> gone = new ArrayList<>();
    synchronized (this) {
      var _ = remove(id);
      add(id, new Item<>(value, userId, itsWeight, clock.read()));
      while (weight > mostWeight) {
        Holder largest =
            Collections.max(byUser.values(), Comparator.comparingLong(each -> each.weight));
        gone.add(requireNonNull(remove(largest.ids.getFirst())));
      }
    }
    gone.forEach(whenGone);
  }

  /// It is no longer idle. Null if it has gone.
  public synchronized @Nullable T get(String id) {
    Item<T> item = byId.get(id);
    if (item == null || hasExpired(item)) {
      return null;
    }
    var _ = remove(id);
    add(id, new Item<>(item.value, item.userId, item.weight, clock.read()));
    return item.value;
  }

  public synchronized @Nullable T remove(String id) {
    Item<T> item = byId.remove(id);
    if (item == null) {
      return null;
    }
    Holder holder = requireNonNull(byUser.get(item.userId));
    holder.ids.remove(id);
    holder.weight -= item.weight;
    weight -= item.weight;
    if (holder.ids.isEmpty()) {
      byUser.remove(item.userId);
    }
    return item.value;
  }

  public synchronized List<T> values() {
    return byId.values().stream().filter(item -> !hasExpired(item)).map(Item::value).toList();
  }

  /// Lets go of those that have expired.
  public void sweep() {
    removeWhile(this::hasExpired);
  }

  public void clear() {
    removeWhile(_ -> true);
  }

  private void removeWhile(Predicate<Item<T>> goes) {
    List<T> gone = new ArrayList<>();
    synchronized (this) {
      while (!byId.isEmpty() && goes.test(byId.firstEntry().getValue())) {
        gone.add(requireNonNull(remove(byId.firstEntry().getKey())));
      }
    }
    gone.forEach(whenGone);
  }

  private void add(String id, Item<T> item) {
    Holder holder = byUser.computeIfAbsent(item.userId, _ -> new Holder());
    byId.put(id, item);
    holder.ids.add(id);
    holder.weight += item.weight;
    weight += item.weight;
  }

  private boolean hasExpired(Item<T> item) {
    return clock.read() - item.usedNanos >= idleLimit.toNanos();
  }
}
