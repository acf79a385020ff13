package dev.sheaf.perf.engine;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowWriter;

/// A table's rows in a file, which every engine loads.
public record RowFile(Table table, Format format, Path folder) {
  public enum Format {
    PARQUET("Parquet"),
    CSV("CSV"),
    ARROW("Arrow");

    private final String title;

    Format(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return title;
    }
  }

  public Path path() {
    return folder.resolve(table.name() + "." + format.name().toLowerCase(Locale.ROOT));
  }

  /// Makes the file.
  ///
  /// @param duckDb has the table
  public void write(Engine.Instance duckDb) throws Exception {
    if (format != Format.ARROW) {
      duckDb.update("COPY %s TO %s (FORMAT %s)".formatted(table.name(), quotedPath(), format));
      return;
    }
    try (BufferAllocator allocator = new RootAllocator();
        TableReader rows = new TableReader(table, allocator);
        FileChannel file = FileChannel.open(path(), CREATE_NEW, WRITE);
        ArrowWriter writer = new ArrowFileWriter(rows.getVectorSchemaRoot(), null, file)) {
      rows.copyTo(writer);
    }
  }

  /// The path as a literal of SQL.
  String quotedPath() {
    return "'" + path().toAbsolutePath().toString().replace("'", "''") + "'";
  }

  /// The record batches of a file in [Format#ARROW].
  ArrowReader batches(BufferAllocator allocator) throws IOException {
    return new ArrowFileReader(FileChannel.open(path()), allocator);
  }
}
