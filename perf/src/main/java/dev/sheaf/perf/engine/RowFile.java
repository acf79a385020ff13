package dev.sheaf.perf.engine;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sheaf.perf.suite.Table;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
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
    ARROW("Arrow"),
    CSV_GZ("CSV, gzip"),
    JSON("JSON Lines"),
    ORC("ORC");

    /// Those that every engine loads.
    public static final List<Format> COMMON = List.of(PARQUET, CSV, ARROW);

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
    return folder.resolve(
        table.name() + "." + format.name().toLowerCase(Locale.ROOT).replace('_', '.'));
  }

  /// Makes the file.
  ///
  /// @param duckDb has the table
  public void write(Engine.Instance duckDb) throws Exception {
    if (format == Format.ORC) {
      convertFromParquet();
      return;
    }
    if (format != Format.ARROW) {
      duckDb.update("COPY %s TO %s".formatted(table.name(), quotedPath()));
      return;
    }
    try (BufferAllocator allocator = new RootAllocator();
        TableReader rows = new TableReader(table, allocator);
        FileChannel file = FileChannel.open(path(), CREATE_NEW, WRITE);
        ArrowWriter writer = new ArrowFileWriter(rows.getVectorSchemaRoot(), null, file)) {
      rows.copyTo(writer);
    }
  }

  /// DuckDB has no ORC.
  private void convertFromParquet() throws IOException, InterruptedException {
    Process python =
        new ProcessBuilder(
                Path.of(System.getProperty("sheaf.root"), ".venv/bin/python").toString(),
                "-c",
                "import sys; from pyarrow import orc, parquet; orc.write_table(parquet.read_table(sys.argv[1]), sys.argv[2], compression='zstd')",
                new RowFile(table, Format.PARQUET, folder).path().toString(),
                path().toString())
            .inheritIO()
            .start();
    checkState(python.waitFor() == 0, "pyarrow could not write %s", path());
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
