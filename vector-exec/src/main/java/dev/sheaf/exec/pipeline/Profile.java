package dev.sheaf.exec.pipeline;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/// What one operator of a plan did, summed over its threads and the pipelines that it is part of.
public final class Profile {
  private final LongAdder nanos;
  private final LongAdder outputRows = new LongAdder();
  private final Map<String, Long> counters = new LinkedHashMap<>();

  public Profile() {
    this(new LongAdder());
  }

  private Profile(LongAdder nanos) {
    this.nanos = nanos;
  }

  /// For a step inside the operator, whose time counts but whose rows are not its output.
  public Profile timeOnly() {
    return new Profile(nanos);
  }

  public long nanos() {
    return nanos.sum();
  }

  public long outputRows() {
    return outputRows.sum();
  }

  /// Adds to a named counter. It takes a lock: call it per reader or morsel, not per row.
  public synchronized void count(String name, long amount) {
    counters.merge(name, amount, Long::sum);
  }

  /// The counters, in the order in which they first appeared.
  public synchronized Map<String, Long> counters() {
    return new LinkedHashMap<>(counters);
  }

  void record(long elapsedNanos, long rows) {
    nanos.add(elapsedNanos);
    outputRows.add(rows);
  }
}
