package dev.sheaf.external.parquet;

import com.google.common.collect.Lists;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import dev.sheaf.external.file.PartReading;
import dev.sheaf.external.file.VectorWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// Reads row groups. A batch never spans two pages of a flat column, so each vector has one
/// encoding.
final class RowGroupReader implements PartReading.Reader<ParquetRows.Part> {
  private final List<Integer> columns;
  private final Workspace workspace;
  private final List<ChunkMemory> memory = new ArrayList<>();
  private final Map<Map.Entry<Integer, DataType>, Assembler.Output> outputs = new HashMap<>();
  private final List<ColumnReader> readers = new ArrayList<>();
  private final Scratch scratch = new Scratch();
  private @Nullable OpenFile file;
  private long rowsLeft;
  private int openChunks;

  RowGroupReader(List<Integer> columns, Workspace workspace) {
    this.columns = columns;
    this.workspace = workspace;
  }

  @Override
  public void open(ParquetRows.Part part) {
    open(part.file(), part.group(), Lists.transform(columns, part.columns()::get));
  }

  void open(InputFile input, RowGroup group, List<ParquetColumn> wanted) {
    close();
    readers.clear();
    openChunks = 0;
    rowsLeft = group.getNum_rows();
    if (rowsLeft == 0) {
      return;
    }
    OpenFile open = input.open();
    file = open;
    Function<ParquetColumn.Flat, ChunkReader> chunks =
        leaf -> new ChunkReader(open, leaf, group, nextMemory(), scratch);
    for (ParquetColumn column : wanted) {
      readers.add(
          column instanceof ParquetColumn.Nested nested
              ? new Assembler(
                  input,
                  nested,
                  chunks,
                  outputs.computeIfAbsent(
                      Map.entry(readers.size(), nested.field().type()),
                      key -> newOutput(key.getValue())))
              : chunks.apply((ParquetColumn.Flat) column));
    }
  }

  @Override
  public @Nullable Batch next() {
    int rows = (int) Math.min(rowsLeft, Batch.MAX_ROWS);
    if (rows == 0) {
      return null;
    }
    for (ColumnReader reader : readers) {
      rows = Math.min(rows, reader.available());
    }
    List<Vector> vectors = new ArrayList<>(readers.size());
    for (ColumnReader reader : readers) {
      vectors.add(reader.read(rows));
    }
    rowsLeft -= rows;
    return Batch.of(rows, vectors);
  }

  void skip(long rows) {
    readers.forEach(reader -> reader.skip(rows));
    rowsLeft -= rows;
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private ChunkMemory nextMemory() {
    if (openChunks == memory.size()) {
      memory.add(new ChunkMemory(workspace));
    }
    return memory.get(openChunks++);
  }

  private Assembler.Output newOutput(DataType type) {
    return new Assembler.Output(
        new NestedBuilder(type, workspace),
        new VectorWriter(type, workspace.newVectorBuffer(), workspace.kernels()));
  }
}
