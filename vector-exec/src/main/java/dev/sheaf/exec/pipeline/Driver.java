package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.pipeline.Operator.Step;
import dev.sheaf.exec.pipeline.Sink.Push;
import dev.sheaf.exec.pipeline.Source.Pull;
import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Pushes one reader's batches through a pipeline, a slice of time at a go, on any thread.
final class Driver {
  private final Pipeline pipeline;
  private final StageClock clock;
  private final Source.Reader reader;
  private final Operator.Instance[] operators;
  private final Sink.Writer writer;

  /// For each operator that has more output, the input to call it with again.
  private final @Nullable Batch[] pendingInputs;

  /// By stage: the source, each operator, the sink.

  private final long[] outputRows;

  private long morsel = -1;
  private boolean exhausted;

  sealed interface Outcome {
    record OutOfTime() implements Outcome {}

    record Blocked(CompletableFuture<?> until) implements Outcome {}

    record Finished() implements Outcome {}
  }

  Driver(Pipeline pipeline, boolean timed) {
    this.pipeline = pipeline;
    this.operators = new Operator.Instance[pipeline.operators.size()];
    Arrays.setAll(operators, i -> pipeline.operators.get(i).part().open());
    this.writer = pipeline.sink.part().open();
    this.reader = pipeline.source.part().open();
    this.pendingInputs = new Batch[operators.length];
    this.clock = new StageClock(operators.length + 2, timed);
    this.outputRows = new long[operators.length + 2];
  }

  Pipeline pipeline() {
    return pipeline;
  }

  Outcome run(long deadline) {
    clock.resume();
    do {
      Outcome outcome = step();
      if (outcome != null) {
        return outcome;
      }
    } while (System.nanoTime() - deadline < 0);
    return new Outcome.OutOfTime();
  }

  void close() {
    reader.close();
    pipeline.source.profile().record(clock.nanos(0), outputRows[0]);
    for (int i = 0; i < operators.length; i++) {
      pipeline.operators.get(i).profile().record(clock.nanos(i + 1), outputRows[i + 1]);
    }
    pipeline.sink.profile().record(clock.nanos(operators.length + 1), 0);
  }

  /// Moves one batch as far as it goes. Returns null if there is more to do.
  private @Nullable Outcome step() {
    for (int i = operators.length - 1; i >= 0; i--) {
      Batch pending = pendingInputs[i];
      if (pending != null) {
        return push(pending, i);
      }
    }
    if (exhausted || !writer.wantsInput()) {
      writer.finish();
      clock.book(operators.length + 1);
      return new Outcome.Finished();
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
        return new Outcome.Blocked(until);
      }
      case Pull.Finished _ -> exhausted = true;
    }
    return null;
  }

  private @Nullable Outcome push(Batch input, int firstOperator) {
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
    return push instanceof Push.Blocked(CompletableFuture<?> until)
        ? new Outcome.Blocked(until)
        : null;
  }

  private void stopBefore(int operator) {
    exhausted = true;
    Arrays.fill(pendingInputs, 0, operator, null);
  }

  private void advanceTo(long index) {
    if (index != morsel) {
      morsel = index;
      writer.advanceTo(index);
    }
  }
}
