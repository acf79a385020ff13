package dev.sheaf.exec.pipeline;

import java.util.ArrayList;
import java.util.List;

/// A pipeline that has no sink yet.
public final class Flow {
  private final PipelineGraph graph;
  private final Stage<Source> source;
  private final List<Pipeline> prerequisites;
  private final List<Stage<Operator>> operators = new ArrayList<>();

  Flow(PipelineGraph graph, Stage<Source> source, List<Pipeline> prerequisites) {
    this.graph = graph;
    this.source = source;
    this.prerequisites = prerequisites;
  }

  public PipelineGraph graph() {
    return graph;
  }

  public Flow through(Operator operator, Profile profile) {
    operators.add(new Stage<>(operator, profile));
    return this;
  }

  /// Completes the pipeline, and adds it to the graph.
  public Pipeline into(Sink sink, Profile profile) {
    Pipeline pipeline =
        new Pipeline(source, List.copyOf(operators), new Stage<>(sink, profile), prerequisites);
    graph.add(pipeline);
    return pipeline;
  }
}
