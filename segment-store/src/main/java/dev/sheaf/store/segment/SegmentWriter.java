package dev.sheaf.store.segment;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.io.Chunk;
import dev.sheaf.store.io.ChunkWriter;
import dev.sheaf.store.io.Output;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.statistics.ColumnSummary;
import dev.sheaf.store.statistics.RowSummary;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/// Lays out a segment file: every column's data, every column's indexes, the footer, the trailer.
final class SegmentWriter {
  private final TabletSchema schema;
  private final SegmentOptions options;
  private final Workspace workspace;
  private final ChunkWriter file;

  SegmentWriter(
      FileChannel channel, TabletSchema schema, SegmentOptions options, Workspace workspace) {
    this.schema = schema;
    this.options = options;
    this.workspace = workspace;
    this.file = new ChunkWriter(channel, schema.compression(), workspace);
  }

  WrittenSegment write(SegmentId id, Batch rows) throws IOException {
    List<ColumnSummary> summaries = new ArrayList<>();
    List<ColumnWriter> writers = new ArrayList<>();
    Set<Integer> inPrefix = new HashSet<>();
    schema.sortKey().stream().limit(PrefixIndex.COLUMNS).forEach(inPrefix::add);
    schema.key().stream()
        .limit(PrefixIndex.COLUMNS)
        .map(HiddenColumns::inKeyOrder)
        .forEach(inPrefix::add);
    for (StoredColumn column : schema.columns()) {
      ColumnWriter writer = new ColumnWriter(column, file, options, workspace);
      try (MemoryScope memory = workspace.memory().budget().newScope()) {
        Workspace temporary = new Workspace(memory, workspace.kernels());
        FlatVector values = temporary.newVectorBuffer().flatten(rows.column(writers.size()));
        Supplier<ColumnSummary> summary =
            writer.writeData(values, inPrefix.contains(column.id()), temporary);
        if (column.id() < HiddenColumns.TOMBSTONE) {
          summaries.add(summary.get());
        }
      }
      writers.add(writer);
    }
    Output out = new Output(workspace);
    List<ColumnFooter> columns = new ArrayList<>();
    for (ColumnWriter writer : writers) {
      writer.writeIndexes(out, columns);
    }
    new Footer(schema.sortKey(), columns).write(out);
    Chunk footer = file.writeUncompressed(out.address(), out.size());
    out.truncate(0);
    Trailer.write(footer, out);
    file.writeUncompressed(out.address(), out.size());
    file.flush();
    return new WrittenSegment(
        new SegmentInfo(id, rows.rows(), file.position(), footer.checksum()),
        new RowSummary(rows.rows(), summaries));
  }
}
