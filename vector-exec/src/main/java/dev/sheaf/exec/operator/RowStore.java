package dev.sheaf.exec.operator;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/// Rows that are written once, by many threads, and then read by any number of sources. Those that
/// memory has no room for go to disk. One writer's rows keep their order.
public final class RowStore implements Sink {
  /// Smaller batches are put together, which takes the lock.
  private static final int LEAST_CHUNK_ROWS = 1024;

  private final List<DataType> types;
  private final Spill spill;
  private final List<Chunk> chunks = new ArrayList<>();
  private ColumnsBuilder tail;

  private sealed interface Chunk {
    record Held(ColumnsBuilder rows) implements Chunk {}

    record Spilled(BatchFile file) implements Chunk {}
  }

  public RowStore(List<DataType> types, Spill spill) {
    this.types = types;
    this.spill = spill;
    this.tail = new ColumnsBuilder(types, spill.workspace());
  }

  @Override
  public Writer open() {
    return batch -> {
      append(batch);
      return Push.NEEDS_INPUT;
    };
  }

  /// All the rows. Its pipeline must wait for those that write them.
  public Source newSource(Workspace workspace) {
    AtomicInteger nextChunk = new AtomicInteger();
    return new Source() {
      @Override
      public int parallelism() {
        return chunkCount();
      }

      @Override
      public Reader open() {
        Buffer buffer = workspace.newBuffer();
        return () -> {
          int chunk = nextChunk.getAndIncrement();
          return chunk < chunkCount() ? new Pull.Rows(read(chunk, buffer), chunk) : Pull.FINISHED;
        };
      }
    };
  }

  void append(Batch batch) {
    if (batch.rows() >= LEAST_CHUNK_ROWS) {
      Chunk chunk = spill.isDue() ? spilled(batch) : held(batch);
      synchronized (this) {
        sealTail();
        chunks.add(chunk);
      }
      return;
    }
    List<Vector> columns = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      columns.add(batch.column(i));
    }
    synchronized (this) {
      if (tail.rows() + batch.rows() > Batch.MAX_ROWS) {
        sealTail();
      }
      tail.append(Batch.of(batch.rows(), columns));
    }
  }

  int chunkCount() {
    return chunks.size() + (tail.rows() > 0 ? 1 : 0);
  }

  /// @param buffer takes the rows if they are on disk
  Batch read(int chunk, Buffer buffer) {
    if (chunk == chunks.size()) {
      return tail.build();
    }
    return switch (chunks.get(chunk)) {
      case Chunk.Held(ColumnsBuilder rows) -> rows.build();
      case Chunk.Spilled(BatchFile file) -> file.read(0, buffer);
    };
  }

  /// Gives back the memory and disk space of all but one batch, which the next rows reuse.
  void clear() {
    for (Chunk chunk : chunks) {
      switch (chunk) {
        case Chunk.Held(ColumnsBuilder rows) -> rows.release();
        case Chunk.Spilled(BatchFile file) -> file.release();
      }
    }
    chunks.clear();
    tail.reset();
  }

  private void sealTail() {
    if (tail.rows() == 0) {
      return;
    }
    if (spill.isDue()) {
      chunks.add(spilled(tail.build()));
      tail.reset();
    } else {
      chunks.add(new Chunk.Held(tail));
      tail = new ColumnsBuilder(types, spill.workspace());
    }
  }

  private Chunk held(Batch batch) {
    ColumnsBuilder rows = new ColumnsBuilder(types, spill.workspace());
    rows.append(batch);
    return new Chunk.Held(rows);
  }

  private Chunk spilled(Batch batch) {
    BatchFile file = spill.newFile();
    file.append(batch);
    return new Chunk.Spilled(file);
  }
}
