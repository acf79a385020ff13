package dev.sheaf.server.vitals;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/// The present value of each of a node's measures.
public final class Vitals {
  private final Map<Measure, LongAdder> counted = new EnumMap<>(Measure.class);
  private final Map<Measure, LongSupplier> followed = new ConcurrentHashMap<>();

  public Vitals() {
    for (Measure measure : Measure.values()) {
      counted.put(measure, new LongAdder());
    }
  }

  public void add(Measure counter, long amount) {
    requireNonNull(counted.get(counter)).add(amount);
  }

  /// For a measure that something else keeps.
  public void follow(Measure measure, LongSupplier value) {
    followed.put(measure, value);
  }

  /// In the unit that its key names.
  public double read(Measure measure) {
    long value =
        followed.getOrDefault(measure, requireNonNull(counted.get(measure))::sum).getAsLong();
    return measure.kind() == Measure.Kind.NANOS ? value / 1e9 : (double) value;
  }
}
