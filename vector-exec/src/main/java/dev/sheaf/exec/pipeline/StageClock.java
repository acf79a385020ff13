package dev.sheaf.exec.pipeline;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Divides one driver's time among the stages of its pipeline. A lazy column is computed when a
/// later stage asks for it, and that time goes to the stage whose column it is.
final class StageClock {
  private final long[] nanos;
  private final boolean running;

  /// The end of the time that has been booked, moved on by what lazy columns have taken since.
  private long mark;

  /// @param running if false, the clock is never read and every time is zero
  StageClock(int stages, boolean running) {
    this.nanos = new long[stages];
    this.running = running;
  }

  long nanos(int stage) {
    return nanos[stage];
  }

  /// Leaves out the time for which the driver was not on a thread.
  void resume() {
    mark = running ? System.nanoTime() : 0;
  }

  /// Gives a stage the time that has not been booked yet.
  void book(int stage) {
    if (running) {
      long now = System.nanoTime();
      nanos[stage] += now - mark;
      mark = now;
    }
  }

  Batch outputOf(int stage, Batch batch) {
    return running ? new Timed(stage, batch) : batch;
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
      long callersTime = System.nanoTime() - mark;
      mark += callersTime;
      T result = column.get();
      book(stage);
      mark -= callersTime;
      return result;
    }
  }
}
