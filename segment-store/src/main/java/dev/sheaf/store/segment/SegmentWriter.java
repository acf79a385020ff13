package dev.sheaf.store.segment;

import dev.sheaf.exec.memory.MemoryScope;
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
import java.util.List;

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
    for (StoredColumn column : schema.columns()) {
      ColumnWriter writer = new ColumnWriter(column, file, options, workspace);
      int keyPosition = schema.sortKey().indexOf(column.id());
      try (MemoryScope memory = workspace.memory().budget().newScope()) {
        Workspace temporary = new Workspace(memory, workspace.kernels());
        FlatVector values = temporary.newVectorBuffer().flatten(rows.column(writers.size()));
        boolean inPrefix = keyPosition >= 0 && keyPosition < PrefixIndex.COLUMNS;
        summaries.add(writer.writeData(values, inPrefix, temporary));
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
