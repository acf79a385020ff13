package dev.sheaf.external.arrow;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.sheaf.exec.arrow.ArrowAllocations;
import dev.sheaf.exec.arrow.ArrowImporter;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import dev.sheaf.external.file.PartReading;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.file.SharedColumns;
import dev.sheaf.external.file.Unpacked;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Arrow IPC files and streams as rows. Each record batch is a morsel.
public final class ArrowRows implements FileRows {
  private final SharedColumns shared = new SharedColumns();
  private final List<Part> parts = new ArrayList<>();
  private long rows;

  /// @param positions those of the table's columns in the file
  private record Part(InputFile file, MessageIndex index, int[] positions, int entry, long firstRow)
      implements PartReading.Part {
    @Override
    public long bytes() {
      return index.entries().get(entry).bytes();
    }
  }

  /// Reads the schemas, and finds the messages.
  public ArrowRows(ReadRequest request) {
    request.files().forEach(file -> add(file, request.workspace().memory()));
  }

  @Override
  public List<Field> fields() {
    return shared.fields();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public Reading read(List<Integer> columns, Workspace workspace) {
    long largest = parts.stream().mapToLong(Part::bytes).max().orElse(1);
    return new PartReading<>(
        parts,
        Ints.saturatedCast(workspace.memory().budget().limit() / 8 / largest),
        () -> new BatchReader(columns, workspace));
  }

  private void add(InputFile file, MemoryScope memory) {
    try (OpenFile open = file.open()) {
      MessageIndex index = MessageIndex.of(open);
      int[] positions;
      try (IndexedReader reader = new IndexedReader(file, index, ArrowAllocations.from(memory))) {
        positions =
            shared.add(
                file, ArrowImporter.fields(reader.getVectorSchemaRoot().getSchema(), reader));
      }
      long before = rows;
      for (int entry = 0; entry < index.entries().size(); entry++) {
        if (index.entries().get(entry).rows() > 0) {
          parts.add(new Part(file, index, positions, entry, rows - before));
          rows += index.entries().get(entry).rows();
        }
      }
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
  }

  private static SheafException failure(InputFile file, Exception cause) {
    return cause instanceof SheafException known && !known.getMessage().startsWith(file.name())
        ? file.error(known.code(), known.getMessage())
        : Unpacked.damaged(file, cause);
  }

  private static final class BatchReader implements PartReading.Reader<Part> {
    private final List<Integer> columns;
    private final Workspace workspace;
    private @Nullable Open current;
    private Iterator<Batch> batches = Collections.emptyIterator();

    private record Open(
        InputFile file,
        IndexedReader reader,
        List<FieldVector> wanted,
        ArrowImporter importer,
        MemoryScope memory) {}

    BatchReader(List<Integer> columns, Workspace workspace) {
      this.columns = columns;
      this.workspace = workspace;
    }

    @Override
    public void open(Part part) {
      try {
        Open open = current != null && current.file.equals(part.file) ? current : openFile(part);
        open.reader.moveTo(part.entry);
        var _ = open.reader.loadNextBatch();
        batches =
            open.importer.batches(open.wanted, open.reader.getVectorSchemaRoot().getRowCount());
      } catch (IOException | RuntimeException e) {
        throw failure(part.file, e);
      }
    }

    @Override
    public @Nullable Batch next() {
      try {
        return batches.hasNext() ? batches.next() : null;
      } catch (RuntimeException e) {
        throw failure(requireNonNull(current).file, e);
      }
    }

    @Override
    public void close() {
      Open open = current;
      current = null;
      if (open != null) {
        try (MemoryScope _ = open.memory) {
          open.reader.close();
        } catch (IOException e) {
          throw failure(open.file, e);
        }
      }
    }

    private Open openFile(Part part) throws IOException {
      close();
      MemoryScope memory = workspace.memory().newChild();
      IndexedReader reader =
          new IndexedReader(part.file, part.index, ArrowAllocations.from(memory));
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      List<FieldVector> wanted =
          columns.stream().map(column -> root.getVector(part.positions[column])).toList();
      Schema schema =
          new Schema(
              columns.stream()
                  .map(column -> root.getSchema().getFields().get(part.positions[column]))
                  .toList());
      current =
          new Open(
              part.file,
              reader,
              wanted,
              new ArrowImporter(schema, reader, new Workspace(memory, workspace.kernels())),
              memory);
      return current;
    }
  }
}
