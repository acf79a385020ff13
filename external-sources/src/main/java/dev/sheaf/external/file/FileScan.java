package dev.sheaf.external.file;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Batch;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One reading of a [FileTable], by as many threads as it has morsels.
public final class FileScan implements Source {
  private final List<? extends Morsel> morsels;
  private final @Nullable Supplier<Morsel.Reader> readers;
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final LongAdder bytesRead = new LongAdder();

  /// @param readers null if no column is wanted, so that the row counts are all it takes
  public FileScan(List<? extends Morsel> morsels, @Nullable Supplier<Morsel.Reader> readers) {
    this.morsels = morsels;
    this.readers = readers;
  }

  /// What [#bytesRead] comes to in the end.
  public long totalBytes() {
    return morsels.stream().mapToLong(Morsel::bytes).sum();
  }

  /// How far the scan has got. Any thread may ask.
  public long bytesRead() {
    return bytesRead.sum();
  }

  @Override
  public int parallelism() {
    return Math.max(1, morsels.size());
  }

  @Override
  public Reader open() {
    return new MorselCursor(readers == null ? null : readers.get());
  }

  private final class MorselCursor implements Reader {
    private final Morsel.@Nullable Reader reader;
    private int index;
    private long rowsLeft;
    private long bytesLeft;

    MorselCursor(Morsel.@Nullable Reader reader) {
      this.reader = reader;
    }

    @Override
    public Pull next() {
      if (rowsLeft == 0) {
        return claimMorsel();
      }
      int maxRows = (int) Math.min(rowsLeft, Batch.MAX_ROWS);
      Batch batch = reader == null ? Batch.of(maxRows, List.of()) : reader.next(maxRows);
      long bytes = (long) (bytesLeft * ((double) batch.rows() / rowsLeft));
      bytesRead.add(bytes);
      bytesLeft -= bytes;
      rowsLeft -= batch.rows();
      return new Pull.Rows(batch, index);
    }

    @Override
    public void close() {
      if (reader != null) {
        reader.close();
      }
    }

    private Pull claimMorsel() {
      index = nextMorsel.getAndIncrement();
      if (index >= morsels.size()) {
        return Pull.FINISHED;
      }
      rowsLeft = morsels.get(index).rows();
      bytesLeft = morsels.get(index).bytes();
      if (rowsLeft == 0) {
        bytesRead.add(bytesLeft);
      } else if (reader != null) {
        reader.open(index);
      }
      return new Pull.Progress(index);
    }
  }
}
