package dev.sheaf.external.parquet;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Morsel;
import dev.sheaf.external.file.OpenFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads row groups. A batch never spans two pages of a column, so each vector has one encoding.
final class RowGroupReader implements Morsel.Reader {
  private final List<ParquetTable.Part> parts;
  private final List<Integer> columns;
  private final List<ChunkMemory> memory;
  private final List<ChunkReader> readers = new ArrayList<>();
  private final Scratch scratch = new Scratch();
  private @Nullable OpenFile file;

  RowGroupReader(List<ParquetTable.Part> parts, List<Integer> columns, Workspace workspace) {
    this.parts = parts;
    this.columns = columns;
    this.memory = columns.stream().map(_ -> new ChunkMemory(workspace)).toList();
  }

  @Override
  public void open(int morsel) {
    close();
    ParquetTable.Part part = parts.get(morsel);
    file = part.file().open();
    readers.clear();
    for (int i = 0; i < columns.size(); i++) {
      ParquetColumn.Flat column = part.columns().get(columns.get(i)).requireFlat(part.file());
      readers.add(new ChunkReader(file, column, part.group(), memory.get(i), scratch));
    }
  }

  @Override
  public Batch next(int maxRows) {
    int rows = maxRows;
    for (ChunkReader reader : readers) {
      rows = Math.min(rows, reader.rowsInPage());
    }
    List<Vector> vectors = new ArrayList<>(readers.size());
    for (ChunkReader reader : readers) {
      vectors.add(reader.read(rows));
    }
    return Batch.of(rows, vectors);
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
