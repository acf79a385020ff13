package dev.sheaf.exec.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/// A piece of an execution that starts once others have finished. It runs once.
public abstract sealed class Task permits Pipeline, Leg, Task.Action, Task.Loop {
  final List<Task> prerequisites;

  // The agenda's lock guards changes to these.
  final List<Task> dependents = new ArrayList<>();
  volatile int awaited;
  boolean finished;

  Task(Collection<? extends Task> prerequisites) {
    this.prerequisites = new ArrayList<>(prerequisites);
  }

  static final class Action extends Task {
    final Runnable work;

    Action(Runnable work, Collection<? extends Task> prerequisites) {
      super(prerequisites);
      this.work = work;
    }
  }

  /// Falls due again after each of its rounds.
  static final class Loop extends Task {
    final PipelineGraph.Rounds rounds;

    Loop(PipelineGraph.Rounds rounds, Collection<? extends Task> prerequisites) {
      super(prerequisites);
      this.rounds = rounds;
    }
  }
}
