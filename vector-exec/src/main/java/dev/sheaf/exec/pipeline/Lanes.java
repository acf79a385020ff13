package dev.sheaf.exec.pipeline;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/// Divides the time of some threads among several queues by their weights. A free thread serves the
/// queue that has had the least for its weight.
final class Lanes {
  private final Executor threads;
  private final LongSupplier nanoTime;
  private final Map<String, Lane> byName = new HashMap<>();

  /// The [Lane#served] of the lane that was served last. One that has been idle starts from here,
  /// so it goes first, but has saved nothing up.
  private double present;

  private static final class Lane {
    final Deque<Runnable> tasks = new ArrayDeque<>();
    int weight;

    /// Nanoseconds for each unit of weight.
    double served;
  }

  Lanes(Executor threads, LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.threads = threads;
  }

  Executor of(WorkerPool.Share share) {
    return task -> add(share, task);
  }

  /// Each task brings one turn on a thread, though that may go to another task.
  private synchronized void add(WorkerPool.Share share, Runnable task) {
    threads.execute(this::takeTurn);
    Lane lane = byName.computeIfAbsent(share.name(), _ -> new Lane());
    lane.weight = share.weight();
    lane.served = Math.max(lane.served, present);
    lane.tasks.add(task);
  }

  private void takeTurn() {
    Lane lane;
    Runnable task;
    synchronized (this) {
      lane =
          byName.values().stream()
              .filter(each -> !each.tasks.isEmpty())
              .min(Comparator.comparingDouble(each -> each.served))
              .orElseThrow();
      task = lane.tasks.remove();
      present = lane.served;
    }
    long start = nanoTime.getAsLong();
    try {
      task.run();
    } finally {
      synchronized (this) {
        lane.served += (double) (nanoTime.getAsLong() - start) / lane.weight;
      }
    }
  }
}
