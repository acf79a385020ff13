package dev.sheaf.store.segment;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkWriter;
import dev.sheaf.store.io.Output;
import dev.sheaf.store.io.SharedFile;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Lays out a segment file: every column's data, every column's indexes, the footer, the trailer.
final class SegmentWriter {
  private final TabletSchema schema;
  private final SegmentOptions options;
  private final Workspace workspace;
  private final SharedFile shared;
  private final List<Integer> inPrefix;

  SegmentWriter(
      SharedFile shared, TabletSchema schema, SegmentOptions options, Workspace workspace) {
    this.schema = schema;
    this.options = options;
    this.workspace = workspace;
    this.shared = shared;
    this.inPrefix =
        Stream.concat(
                schema.sortKey().stream().limit(PrefixIndex.COLUMNS),
                schema.key().stream().limit(PrefixIndex.COLUMNS).map(HiddenColumns::inKeyOrder))
            .toList();
  }

  WrittenSegment write(SegmentId id, ColumnSource rows, Crew crew) {
    List<StoredColumn> stored = schema.columns();
    List<ColumnWriter> writers =
        stored.stream().map(column -> new ColumnWriter(column, options, workspace)).toList();
    @Nullable ColumnSummary[] summaries = new ColumnSummary[stored.size()];
    // Strings take longest, and would keep one thread at work after the others.
    crew.run(
        IntStream.range(0, stored.size())
            .boxed()
            .sorted(
                Comparator.comparing(at -> stored.get(at).type().physical() != PhysicalType.BYTES))
            .<Runnable>map(at -> () -> summaries[at] = writeData(at, writers.get(at), rows))
            .toList(),
        () -> {});
    ChunkWriter file = new ChunkWriter(shared, schema.compression(), workspace);
    Output out = new Output(workspace);
    List<ColumnFooter> columns = new ArrayList<>();
    for (ColumnWriter writer : writers) {
      writer.writeIndexes(file, out, columns);
    }
    new Footer(schema.sortKey(), columns).write(out);
    Chunk footer = file.writeUncompressed(out.address(), out.size());
    out.truncate(0);
    Trailer.write(footer, out);
    file.writeUncompressed(out.address(), out.size());
    file.flush();
    return new WrittenSegment(
        new SegmentInfo(id, rows.rows(), shared.bytes(), footer.checksum()),
        new RowSummary(rows.rows(), Stream.of(summaries).filter(Objects::nonNull).toList()));
  }

  /// Returns the summary, unless the column is a hidden one.
  private @Nullable ColumnSummary writeData(int position, ColumnWriter writer, ColumnSource rows) {
    int id = schema.columns().get(position).id();
    try (MemoryScope memory = workspace.memory().budget().newScope()) {
      Workspace temporary = new Workspace(memory, workspace.kernels());
      ChunkWriter file = new ChunkWriter(shared, schema.compression(), temporary);
      Supplier<ColumnSummary> summary =
          writer.writeData(
              file, rows.column(position, temporary), inPrefix.contains(id), temporary);
      return id < HiddenColumns.TOMBSTONE ? summary.get() : null;
    }
  }
}
