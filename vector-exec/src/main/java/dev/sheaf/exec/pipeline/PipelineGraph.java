package dev.sheaf.exec.pipeline;

import java.util.ArrayList;
import java.util.List;

/// The pipelines of one statement, as they are put together.
public final class PipelineGraph {
  private final List<Pipeline> pipelines = new ArrayList<>();

  /// Begins a pipeline that starts once its prerequisites have finished.
  public Flow from(Source source, Profile profile, Pipeline... prerequisites) {
    return new Flow(this, new Stage<>(source, profile), List.of(prerequisites));
  }

  void add(Pipeline pipeline) {
    pipelines.add(pipeline);
  }

  public List<Pipeline> pipelines() {
    return List.copyOf(pipelines);
  }
}
