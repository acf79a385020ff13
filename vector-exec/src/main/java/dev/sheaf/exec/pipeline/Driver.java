package dev.sheaf.exec.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Takes one writer through a pipeline's legs, a slice of time at a go, on any thread.
final class Driver {
  private final Pipeline pipeline;
  private final int rank;
  private final int drivers;

  private final Sink.Writer writer;
  private final IdentityHashMap<Stage<Operator>, Operator.Instance> instances =
      new IdentityHashMap<>(4);
  private int legIndex = -1;
  private long morsel;

  /// Whether there is nothing more to read in the present leg, though readers may need closing.
  private boolean legRead;

  private Source.@Nullable Reader reader;
  private @Nullable Passage passage;

  sealed interface Outcome {
    record OutOfTime() implements Outcome {}

    record Blocked(CompletableFuture<?> until) implements Outcome {}

    /// The driver closed the last reader of a leg, and has more to do.
    record EndedLeg(Leg leg) implements Outcome {}

    record Finished() implements Outcome {}
  }

  /// @param rank its place among the pipeline's `drivers`
  Driver(Pipeline pipeline, int rank, int drivers) {
    this.pipeline = pipeline;
    this.rank = rank;
    this.drivers = drivers;

    this.writer = pipeline.sink.part().open();
  }

  Pipeline pipeline() {
    return pipeline;
  }

  Outcome run(long deadline) {
    if (passage != null) {
      passage.resume();
    }
    Outcome outcome;
    do {
      outcome = step();
    } while (outcome == null && System.nanoTime() - deadline < 0);
    if (passage != null) {
      passage.pause();
    }
    return outcome == null ? new Outcome.OutOfTime() : outcome;
  }

  /// For an execution that has failed.
  void abandon() {
    if (passage != null) {
      passage.resume();
    }
    if (reader != null) {
      closeReader();
    }
    if (legIndex >= 0 && legIndex < pipeline.legs.size()) {
      pipeline.legs.get(legIndex).closeUntaken();
    }
  }

  /// Returns null if there is more to do.
  private @Nullable Outcome step() {
    if (passage != null && !passage.hasEnded()) {
      CompletableFuture<?> until = passage.step();
      return until == null ? null : new Outcome.Blocked(until);
    }
    if (reader != null) {
      return closeReader() ? new Outcome.EndedLeg(pipeline.legs.get(legIndex)) : null;
    }
    if (legIndex < 0) {
      return nextLeg();
    }
    Leg leg = pipeline.legs.get(legIndex);
    if (leg.onOneThread && rank > 0) {
      return nextLeg();
    }
    if (leg.awaited > 0) {
      return new Outcome.Blocked(leg.due);
    }
    reader = leg.take(drivers);
    if (reader == null) {
      return nextLeg();
    }
    if (!legRead && isWanted(leg)) {
      passage = new Passage(pipeline, legIndex, morsel, reader, instancesOf(leg), writer);
    }
    return null;
  }

  /// The writer moves on before any wait, or an ordered sink would wait for it in turn.
  private @Nullable Outcome nextLeg() {
    legRead = false;
    morsel = 0;
    if (++legIndex < pipeline.legs.size()) {
      writer.advanceTo(pipeline.morsel(legIndex, 0));
      return null;
    }
    long start = System.nanoTime();
    writer.finish();
    pipeline.sink.profile().record(System.nanoTime() - start, 0);
    return new Outcome.Finished();
  }

  private boolean closeReader() {
    Source.Reader closed = requireNonNull(reader);
    reader = null;
    if (passage != null) {
      legRead = passage.wasCutShort();
      morsel = passage.morsel();
      passage.recordProfiles();
      passage = null;
    }
    return pipeline.legs.get(legIndex).close(closed);
  }

  private boolean isWanted(Leg leg) {
    for (Stage<Operator> stage : leg.operators) {
      if (!stage.wants(legIndex)) {
        return false;
      }
    }
    return pipeline.sink.wants(legIndex);
  }

  private Operator.Instance[] instancesOf(Leg leg) {
    Operator.Instance[] operators = new Operator.Instance[leg.operators.size()];
    Arrays.setAll(operators, i -> instances.computeIfAbsent(leg.operators.get(i), Driver::open));
    return operators;
  }

  private static Operator.Instance open(Stage<Operator> stage) {
    synchronized (stage) {
      return stage.part().open();
    }
  }
}
