package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Divides one driver's time among the stages of its pipeline. A lazy column is computed when a
/// later stage asks for it, and that time goes to the stage whose column it is.
///
/// A quick scan takes hardly longer for a batch than the clock takes to be read at each stage. So
/// where steps are many and short, only some are divided, and the others are taken to be like them.
/// The total is always exact.
final class StageClock {
  private static final int FEW_STEPS = 64;
  private static final long SHORT_STEP_NANOS = 40_000;
  private static final int STEPS_PER_SAMPLE = 32;

  private final long[] exact;
  private final long[] sampled;
  private long undivided;
  private long total;
  private long steps;

  /// Where the present step is booked, if it is divided.
  private long @Nullable [] ledger;

  /// The end of the time that has been booked, moved on by what lazy columns have taken since.
  private long mark;

  StageClock(int stages) {
    this.exact = new long[stages];
    this.sampled = new long[stages];
  }

  long nanos(int stage) {
    long[] model = LongStream.of(sampled).sum() > 0 ? sampled : exact;
    double share = model[stage] / (double) Math.max(1, LongStream.of(model).sum());
    return exact[stage] + sampled[stage] + (long) (share * (double) undivided);
  }

  /// Leaves out the time for which the driver was not on a thread.
  void resume() {
    mark = System.nanoTime();
  }

  /// Comes before the driver leaves its thread.
  void pause() {
    if (ledger == null) {
      undivided += lap();
    }
  }

  void startStep() {
    long[] next =
        ++steps <= FEW_STEPS || total > steps * SHORT_STEP_NANOS
            ? exact
            : ThreadLocalRandom.current().nextInt(STEPS_PER_SAMPLE) == 0 ? sampled : null;
    if (next != null) {
      pause();
    }
    ledger = next;
  }

  /// Gives a stage the time that has not been booked yet.
  void book(int stage) {
    if (ledger != null) {
      ledger[stage] += lap();
    }
  }

  Batch outputOf(int stage, Batch batch) {
    return ledger == null ? batch : new Timed(stage, batch);
  }

  private long lap() {
    long nanos = System.nanoTime() - mark;
    mark += nanos;
    total += nanos;
    return nanos;
  }

  private final class Timed implements Batch {
    private final int stage;
    private final Batch batch;

    Timed(int stage, Batch batch) {
      this.stage = stage;
      this.batch = batch;
    }

    @Override
    public int rows() {
      return batch.rows();
    }

    @Override
    public int columnCount() {
      return batch.columnCount();
    }

    @Override
    public Vector column(int index) {
      return timed(() -> batch.column(index));
    }

    @Override
    public Vector column(int index, Selection selection, VectorBuffer into) {
      return timed(() -> batch.column(index, selection, into));
    }

    @Override
    public @Nullable Entries entries(int index) {
      return timed(() -> Optional.ofNullable(batch.entries(index))).orElse(null);
    }

    private <T> T timed(Supplier<T> column) {
      if (ledger == null) {
        return column.get();
      }
      long callersTime = System.nanoTime() - mark;
      mark += callersTime;
      T result = column.get();
      book(stage);
      mark -= callersTime;
      return result;
    }
  }
}
