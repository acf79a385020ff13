package dev.sheaf.external.parquet;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.VectorWriter;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Puts a column's lists, maps and structs together again from the levels and values of its leaves.
final class Assembler implements ColumnReader {
  private final InputFile file;
  private final ParquetColumn.Nested column;
  private final Output output;
  private final Part root;

  /// What is kept from each row group for the next.
  record Output(NestedBuilder builder, VectorWriter writer) {}

  /// @param leaves all that lie below it. Each has one entry for a NULL or empty value above it
  private record Part(ParquetColumn column, Part[] parts, Leaf[] leaves) {}

  Assembler(
      InputFile file,
      ParquetColumn.Nested column,
      Function<ParquetColumn.Flat, ChunkReader> chunks,
      Output output) {
    this.file = file;
    this.column = column;
    this.output = output;
    this.root = partOf(column, chunks);
  }

  @Override
  public int available() {
    return Batch.MAX_ROWS;
  }

  @Override
  public Vector read(int rows) {
    output.writer.start(rows);
    try {
      for (int row = 0; row < rows; row++) {
        for (Leaf leaf : root.leaves) {
          Damage.check(leaf.repetition() == 0, "its parts do not agree on where a row starts");
        }
        if (fill(root, output.builder.clear())) {
          output.writer.add(output.builder);
        } else {
          output.writer.addNull();
        }
      }
    } catch (Damage e) {
      throw Damage.report(file, "column '%s'".formatted(column.field().name()), e);
    }
    return output.writer.finish();
  }

  private static Part partOf(
      ParquetColumn column, Function<ParquetColumn.Flat, ChunkReader> chunks) {
    if (column instanceof ParquetColumn.Absent) {
      return new Part(column, new Part[0], new Leaf[0]);
    }
    if (column instanceof ParquetColumn.Flat flat) {
      return new Part(
          column,
          new Part[0],
          new Leaf[] {new Leaf(chunks.apply(flat), flat.levels().definition())});
    }
    Part[] parts =
        ((ParquetColumn.Nested) column)
            .parts().stream().map(part -> partOf(part, chunks)).toArray(Part[]::new);
    return new Part(
        column,
        parts,
        Arrays.stream(parts).flatMap(part -> Arrays.stream(part.leaves)).toArray(Leaf[]::new));
  }

  /// False if the value is NULL.
  private boolean fill(Part part, NestedBuilder out) {
    ParquetColumn.Nested nested = (ParquetColumn.Nested) part.column;
    Leaf first = part.leaves[0];
    int definition = first.definition();
    if (definition < nested.entry().definition()) {
      for (Leaf leaf : part.leaves) {
        leaf.skip();
      }
      return definition >= nested.defined();
    }
    boolean repeats = nested.entry().definition() > nested.defined();
    do {
      for (Part inner : part.parts) {
        add(inner, out);
      }
    } while (repeats && first.repetition() == nested.entry().repetition());
    if (out.hasNullKey()) {
      throw file.error(
          ErrorCode.INVALID_VALUE,
          "column '%s' has a map with a NULL key".formatted(column.field().name()));
    }
    return true;
  }

  private void add(Part part, NestedBuilder out) {
    if (part.leaves.length == 0) {
      out.addNull();
      return;
    }
    if (part.parts.length == 0) {
      part.leaves[0].addTo(out);
      return;
    }
    NestedBuilder child = out.child();
    if (fill(part, child)) {
      out.add(child);
    } else {
      out.addNull();
    }
  }

  /// A cursor over a leaf's entries.
  private static final class Leaf {
    private static final int STEP = 1024;

    private final ChunkReader chunk;
    private final int defined;
    private final long[] repetitions = new long[STEP];
    private final long[] definitions = new long[STEP];
    private @Nullable FlatVector values;
    private int count;
    private int entry;
    private int value;

    Leaf(ChunkReader chunk, int defined) {
      this.chunk = chunk;
      this.defined = defined;
    }

    /// -1 after the last entry.
    int repetition() {
      return hasEntry() ? (int) repetitions[entry] : -1;
    }

    int definition() {
      Damage.check(hasEntry(), "it has too few values");
      return (int) definitions[entry];
    }

    void skip() {
      Damage.check(definition() < defined, "its parts do not agree on what is NULL");
      entry++;
    }

    void addTo(NestedBuilder out) {
      if (definition() == defined) {
        out.add(requireNonNull(values), value++);
      } else {
        out.addNull();
      }
      entry++;
    }

    private boolean hasEntry() {
      if (entry == count && chunk.hasMore()) {
        count = Math.min(STEP, chunk.available());
        values = chunk.readEntries(count, repetitions, definitions);
        entry = 0;
        value = 0;
      }
      return entry < count;
    }
  }
}
