package dev.sheaf.external.file;

import dev.sheaf.exec.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A reading of files whose parts are listed in advance, as row groups and stripes are.
public final class PartReading<P extends PartReading.Part> implements FileRows.Reading {
  private final Iterator<P> parts;
  private final int parallelism;
  private final Supplier<Reader<P>> readers;

  public interface Part {
    InputFile file();

    /// How many rows of its file come before it.
    long firstRow();

    long bytes();
  }

  public interface Reader<P> {
    void open(P part);

    /// Null after the part's last row.
    @Nullable Batch next();

    void close();
  }

  public PartReading(List<P> parts, int mostAtOnce, Supplier<Reader<P>> readers) {
    this.parts = parts.iterator();
    this.parallelism = Math.clamp(parts.size(), 1, Math.max(1, mostAtOnce));
    this.readers = readers;
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public FileRows.Cursor newCursor() {
    return new PartCursor();
  }

  private final class PartCursor implements FileRows.Cursor {
    private final Reader<P> reader = readers.get();
    private @Nullable P unopened;
    private long batchStart;
    private long batchEnd;

    @Override
    public FileRows.@Nullable Morsel claim() {
      if (!parts.hasNext()) {
        return null;
      }
      P part = parts.next();
      unopened = part;
      batchEnd = part.firstRow();
      return new FileRows.Morsel(part.file(), part.bytes());
    }

    @Override
    public @Nullable Batch next(Faults faults) {
      if (unopened != null) {
        reader.open(unopened);
        unopened = null;
      }
      Batch batch = reader.next();
      batchStart = batchEnd;
      batchEnd += batch == null ? 0 : batch.rows();
      return batch;
    }

    @Override
    public long line(int row) {
      return batchStart + row + 1;
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
