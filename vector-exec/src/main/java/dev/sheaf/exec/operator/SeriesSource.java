package dev.sheaf.exec.operator;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import java.io.Reader;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/// `count` integers: `start`, `start + step` and so on, each of which must fit a BIGINT.
public final class SeriesSource implements Source {
  private static final int MORSEL_ROWS = 8 * Batch.MAX_ROWS;

  private final long start;
  private final long step;
  private final Workspace workspace;

  private final long count;
  private final long morsels;
  private final AtomicLong nextMorsel = new AtomicLong();

  public SeriesSource(long start, long step, long count, Workspace workspace) {
    this.start = start;
    this.step = step;
    this.count = count;
    this.workspace = workspace;
    this.morsels = Math.ceilDiv(count, MORSEL_ROWS);
  }

  @Override
  public int parallelism() {
    return Math.clamp(morsels, 1, Integer.MAX_VALUE);
  }

  @Override
  public Completion completion() {
    long dealt = nextMorsel.get();
    return new Completion(dealt >= morsels ? count : dealt * MORSEL_ROWS, count);
  }

  @Override
  public Reader open() {
    return new MorselReader();
  }

  /// Products and sums may wrap on the way, but each value of the series fits, so it comes out
  /// right.
  private final class MorselReader implements Reader {
    /// The multiples of the step: every batch is these plus its first value.
    private final Buffer ramp = workspace.newBuffer();

    private final Buffer values = workspace.newBuffer();
    private int rampRows;
    private long morsel;
    private long position;
    private int rowsLeft;

    @Override
    public Pull next() {
      if (rowsLeft == 0) {
        morsel = nextMorsel.getAndIncrement();
        if (morsel >= morsels) {
          return Pull.FINISHED;
        }
        position = morsel * MORSEL_ROWS;
        rowsLeft = (int) Math.min(count - position, MORSEL_ROWS);
      }
      int rows = Math.min(rowsLeft, Batch.MAX_ROWS);
      IntegerVector vector = fill(start + position * step, rows);
      position += rows;
      rowsLeft -= rows;
      return new Pull.Rows(Batch.of(rows, List.of(vector)), morsel);
    }

    private IntegerVector fill(long first, int rows) {
      if (rampRows < rows) {
        long address = ramp.reserve(8L * rows);
        for (int row = 0; row < rows; row++) {
          Memory.putLong(address + 8L * row, row * step);
        }
        rampRows = rows;
      }
      long end = first + (rows - 1) * step;
      int width = IntegerVector.widthFor(first, end);
      long address = values.reserve((long) rows * width);
      workspace.kernels().move().convert(ramp.address(), Long.BYTES, rows, first, address, width);
      return new IntegerVector(
          address, width, rows, null, Math.min(first, end), Math.max(first, end));
    }
  }
}
