package dev.sheaf.exec.pipeline;

import java.util.ArrayList;
import java.util.List;

/// A pipeline that has no sink yet.
public final class Flow {
  private final PipelineGraph graph;
  private final List<Leg> legs = new ArrayList<>();

  Flow(PipelineGraph graph, Leg first) {
    this.graph = graph;
    legs.add(first);
  }

  public PipelineGraph graph() {
    return graph;
  }

  public Flow through(Operator operator, Profile profile) {
    Stage<Operator> stage = new Stage<>(operator, profile);
    legs.forEach(leg -> leg.operators.add(stage));
    return this;
  }

  /// Holds back the flow's sources, and the opening of its operators, until these have finished.
  public Flow after(Task... prerequisites) {
    return after(List.of(prerequisites));
  }

  public Flow after(List<Task> prerequisites) {
    legs.forEach(leg -> leg.prerequisites.addAll(prerequisites));
    return this;
  }

  /// Goes on with a further source, whose rows enter after the operators added so far. It is asked
  /// for its parallelism once every earlier row has reached the sink, on all threads.
  ///
  /// If the earlier rows were cut short by a later operator or the sink, it is not read: its
  /// readers are only opened and closed.
  public Flow thenFrom(Source source, Profile profile) {
    legs.add(new Leg(new Stage<>(source, profile), legs));
    return this;
  }

  /// Puts another flow's rows after this one's, with no wait between them. That flow is used up.
  public Flow append(Flow other) {
    legs.addAll(other.legs);
    return this;
  }

  /// Keeps the rows so far on one thread, and so in order, through all later operators.
  public Flow onOneThread() {
    legs.forEach(leg -> leg.onOneThread = true);
    return this;
  }

  /// What has finished once all the rows so far have reached the sink.
  public List<Task> tasks() {
    return List.copyOf(legs);
  }

  /// Completes the pipeline, and adds it to the graph.
  public Pipeline into(Sink sink, Profile profile) {
    legs.forEach(graph::add);
    return graph.add(new Pipeline(List.copyOf(legs), new Stage<>(sink, profile)));
  }
}
