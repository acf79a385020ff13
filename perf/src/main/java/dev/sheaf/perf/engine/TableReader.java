package dev.sheaf.perf.engine;

import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.types.pojo.Schema;

/// A table's rows as record batches, the same for every engine.
final class TableReader extends ArrowReader {
  private static final int BATCH_ROWS = 1 << 16;

  private final Table table;
  private final Table.Filler filler;

  TableReader(Table table, BufferAllocator allocator) {
    super(allocator);
    this.table = table;
    this.filler = table.rows().get();
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    filler.fill(getVectorSchemaRoot(), BATCH_ROWS);
    return getVectorSchemaRoot().getRowCount() > 0;
  }

  /// Writes the remaining rows as a whole Arrow stream or file.
  void copyTo(ArrowWriter writer) throws IOException {
    writer.start();
    while (loadNextBatch()) {
      writer.writeBatch();
    }
    writer.end();
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() {
    return table.schema();
  }

  @Override
  protected void closeReadSource() {}
}
