package dev.sheaf.exec.join;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/// Work in phases, which any number of threads share. A phase begins when the last has ended, and a
/// task may add further phases.
final class Phases {
  static final int ROWS_PER_TASK = 8 * Batch.MAX_ROWS;

  private final Deque<Phase> waiting = new ArrayDeque<>();
  private Phase current = new Phase(0, _ -> {});
  private int claimed;
  private int completed;
  private CompletableFuture<Void> currentEnded = new CompletableFuture<>();

  private record Phase(int tasks, IntConsumer task) {}

  interface RowTask {
    void run(int from, int to);
  }

  synchronized void add(int tasks, IntConsumer task) {
    if (tasks > 0) {
      waiting.add(new Phase(tasks, task));
    }
  }

  void add(Runnable task) {
    add(1, _ -> task.run());
  }

  /// Tasks are claimed in the order of their rows.
  void addForRows(int rows, RowTask task) {
    add(
        Math.ceilDiv(rows, ROWS_PER_TASK),
        index -> task.run(index * ROWS_PER_TASK, Math.min(rows, (index + 1) * ROWS_PER_TASK)));
  }

  /// Runs one task, if there is one to claim. It never gives rows.
  Source.Pull step() {
    IntConsumer task;
    int index;
    synchronized (this) {
      if (claimed == current.tasks) {
        if (completed < claimed) {
          return new Source.Pull.Blocked(currentEnded);
        }
        if (waiting.isEmpty()) {
          return Source.Pull.FINISHED;
        }
        current = waiting.remove();
        claimed = 0;
        completed = 0;
        currentEnded = new CompletableFuture<>();
      }
      task = current.task;
      index = claimed++;
    }
    task.accept(index);
    CompletableFuture<Void> ended;
    synchronized (this) {
      ended = ++completed == current.tasks ? currentEnded : null;
    }
    if (ended != null) {
      ended.complete(null);
    }
    return new Source.Pull.Progress(0);
  }
}
