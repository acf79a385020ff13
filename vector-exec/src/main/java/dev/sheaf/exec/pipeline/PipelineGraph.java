package dev.sheaf.exec.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The pipelines of one statement, as they are put together. A graph runs once.
public final class PipelineGraph {
  private final List<Task> tasks = new ArrayList<>();

  /// Makes the graphs of a loop, each once the one before it has finished.
  public interface Rounds {
    /// Null ends the loop. The graph's pipelines may wait for tasks of the graphs around it.
    @Nullable PipelineGraph next();
  }

  /// Begins a pipeline that starts once its prerequisites have finished.
  public Flow from(Source source, Profile profile, Task... prerequisites) {
    return new Flow(this, new Leg(new Stage<>(source, profile), List.of(prerequisites)));
  }

  /// Adds a short piece of work, which is skipped if the statement fails.
  public Task run(Runnable work, Collection<? extends Task> prerequisites) {
    return add(new Task.Action(work, prerequisites));
  }

  /// Adds a loop, whose rounds share the statement's threads and its fate.
  public Task repeat(Rounds rounds, Task... prerequisites) {
    return add(new Task.Loop(rounds, List.of(prerequisites)));
  }

  /// How many tasks have been added.
  public int size() {
    return tasks.size();
  }

  /// The tasks that were added since the graph had this size.
  public List<Task> tasksFrom(int size) {
    return List.copyOf(tasks.subList(size, tasks.size()));
  }

  <T extends Task> T add(T task) {
    tasks.add(task);
    return task;
  }
}
