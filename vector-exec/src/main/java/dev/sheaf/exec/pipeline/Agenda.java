package dev.sheaf.exec.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The unfinished tasks of an execution, and which of them are due.
final class Agenda {
  private final Deque<Task> due = new ArrayDeque<>();
  private int unfinished;

  synchronized void add(List<Task> tasks) {
    unfinished += tasks.size();
    tasks.forEach(task -> await(task, task.prerequisites));
  }

  /// Adds a round's tasks, after which their loop is due again.
  synchronized void addRound(Task.Loop loop, List<Task> round) {
    add(round);
    await(loop, round);
  }

  synchronized @Nullable Task takeDue() {
    return due.poll();
  }

  synchronized void finish(Task task) {
    task.finished = true;
    unfinished--;
    for (Task dependent : task.dependents) {
      int left = dependent.awaited - 1;
      dependent.awaited = left;
      if (left == 0) {
        due.add(dependent);
      }
    }
    task.dependents.clear();
  }

  synchronized boolean isDone() {
    return unfinished == 0;
  }

  private void await(Task task, List<Task> prerequisites) {
    int awaited = 0;
    for (Task prerequisite : prerequisites) {
      if (!prerequisite.finished) {
        prerequisite.dependents.add(task);
        awaited++;
      }
    }
    task.awaited = awaited;
    if (awaited == 0) {
      due.add(task);
    }
  }
}
