package dev.sheaf.exec.pipeline;

import java.util.List;

/// A source, some operators and a sink, run by as many threads as the source can feed.
public final class Pipeline {
  final Stage<Source> source;
  final List<Stage<Operator>> operators;
  final Stage<Sink> sink;
  final List<Pipeline> prerequisites;

  Pipeline(
      Stage<Source> source,
      List<Stage<Operator>> operators,
      Stage<Sink> sink,
      List<Pipeline> prerequisites) {
    this.source = source;
    this.operators = operators;
    this.sink = sink;
    this.prerequisites = prerequisites;
  }
}
