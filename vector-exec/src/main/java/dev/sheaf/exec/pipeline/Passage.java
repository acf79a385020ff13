package dev.sheaf.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.pipeline.Operator.Step;
import dev.sheaf.exec.pipeline.Sink.Push;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// One reader's batches on their way through a leg's operators to a writer.
final class Passage {
  private final Pipeline pipeline;
  private final int legIndex;
  private final Leg leg;
  private final Source.Reader reader;
  private final Operator.Instance[] operators;
  private final Sink.Writer writer;
  private final StageClock clock;

  /// For each operator that has more output, the input to call it with again.
  private final @Nullable Batch[] pendingInputs;

  /// By stage: the source, then each operator.
  private final long[] outputRows;

  private long morsel;
  private boolean exhausted;
  private boolean cutShort;

  /// @param morsel the leg's morsel that the writer has been advanced to
  Passage(
      Pipeline pipeline,
      int legIndex,
      long morsel,
      Source.Reader reader,
      Operator.Instance[] operators,
      Sink.Writer writer) {
    this.pipeline = pipeline;
    this.legIndex = legIndex;
    this.leg = pipeline.legs.get(legIndex);
    this.morsel = morsel;
    this.reader = reader;
    this.operators = operators;
    this.writer = writer;
    this.pendingInputs = new Batch[operators.length];
    this.clock = new StageClock(operators.length + 2);
    this.outputRows = new long[operators.length + 1];
    advanceOperators();
    clock.resume();
  }

  void resume() {
    clock.resume();
  }

  void pause() {
    clock.pause();
  }

  long morsel() {
    return morsel;
  }

  boolean hasEnded() {
    return exhausted && lastPending() < 0;
  }

  /// Whether an operator or the sink wanted no more.
  boolean wasCutShort() {
    return cutShort;
  }

  /// Moves one batch as far as it goes, and returns what to wait for, if anything.
  @Nullable CompletableFuture<?> step() {
    clock.startStep();
    int pending = lastPending();
    if (pending >= 0) {
      return push(requireNonNull(pendingInputs[pending]), pending);
    }
    if (!writer.wantsInput()) {
      stopBefore(operators.length);
      return null;
    }
    Pull pull = reader.next();
    clock.book(0);
    switch (pull) {
      case Pull.Rows(Batch batch, long index) -> {
        advanceTo(index);
        outputRows[0] += batch.rows();
        return push(clock.outputOf(0, batch), 0);
      }
      case Pull.Progress(long index) -> advanceTo(index);
      case Pull.Blocked(CompletableFuture<?> until) -> {
        return until;
      }
      case Pull.Finished _ -> exhausted = true;
    }
    return null;
  }

  void recordProfiles() {
    clock.pause();
    leg.source.profile().record(clock.nanos(0), outputRows[0]);
    for (int i = 0; i < operators.length; i++) {
      leg.operators.get(i).profile().record(clock.nanos(i + 1), outputRows[i + 1]);
    }
    pipeline.sink.profile().record(clock.nanos(operators.length + 1), 0);
  }

  private int lastPending() {
    int operator = operators.length - 1;
    while (operator >= 0 && pendingInputs[operator] == null) {
      operator--;
    }
    return operator;
  }

  private @Nullable CompletableFuture<?> push(Batch input, int firstOperator) {
    Batch batch = input;
    for (int i = firstOperator; i < operators.length; i++) {
      Step step = operators[i].process(batch);
      clock.book(i + 1);
      pendingInputs[i] = step instanceof Step.MoreOutput ? batch : null;
      if (step instanceof Step.Finished) {
        stopBefore(i);
      }
      batch = clock.outputOf(i + 1, step.output());
      outputRows[i + 1] += batch.rows();
      if (batch.rows() == 0) {
        return null;
      }
    }
    Push push = writer.push(batch);
    clock.book(operators.length + 1);
    if (push instanceof Push.Finished) {
      stopBefore(operators.length);
    }
    return push instanceof Push.Blocked(CompletableFuture<?> until) ? until : null;
  }

  private void stopBefore(int operator) {
    exhausted = true;
    cutShort = true;
    Arrays.fill(pendingInputs, 0, operator, null);
    Stage<?> stage = operator < operators.length ? leg.operators.get(operator) : pipeline.sink;
    stage.wantNothingAfter(legIndex);
  }

  private void advanceTo(long index) {
    if (index > morsel) {
      morsel = index;
      writer.advanceTo(pipeline.morsel(legIndex, index));
      advanceOperators();
    }
  }

  private void advanceOperators() {
    for (Operator.Instance operator : operators) {
      operator.advanceTo(legIndex, morsel);
    }
  }
}
