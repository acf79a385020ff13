package dev.sheaf.external.parquet;
import java.util.ArrayList;
import java.util.Optional;
import dev.sheaf.exec.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.storage.Blob;
import org.jspecify.annotations.Nullable;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.exec.domain.Bounds;

/// Some columns of one row group of a lake table's file.
public final class ParquetSlice {
  /// Old writers left a dictionary's header out of a chunk's size.
  private static final int SLACK_BYTES = 100;

  private final Blob blob;
  private final List<Optional<ParquetColumn>> columns;
  private final RowGroup group;
  private final long firstRow;

  private ParquetSlice(Blob blob, List<Optional<ParquetColumn>> columns, RowGroup group, long firstRow) {
    this.blob = blob;
    this.columns = columns;
    this.group = group;
    this.firstRow = firstRow;
  }

  /// Reads the file's footer.
  public static List<ParquetSlice> of(Blob blob, List<TableColumn> wanted) {
    Footer footer = Footer.read(blob);
    ColumnFinder finder = new ColumnFinder(blob.name(), footer.schema());
    List<Optional<ParquetColumn>> columns = wanted.stream().map(finder::find).toList();
    List<ParquetSlice> slices = new ArrayList<>();
    long rows = 0;
    for (RowGroup group : footer.groups()) {
      slices.add(new ParquetSlice(blob, columns, group, rows));
      rows += group.getNum_rows();
    }
    return slices;
  }

  /// How many rows of its file come before it.
  public long firstRow() {
    return firstRow;
  }

  public long rows() {
    return group.getNum_rows();
  }

  public boolean has(int column) {
    return columns.get(column).isPresent();
  }

  public Optional<Bounds> bounds(int column) {
    return columns.get(column).orElse(null) instanceof ParquetColumn.Flat flat ? ChunkBounds.of(flat, group) : Optional.empty();
  }

  /// The heap that [#fetch] takes.
  public long fetchedBytes(List<Integer> read) {
    return blob.fetchedBytes(spans(read));
  }

  /// May wait for the network.
  ///
  /// @param read columns that it has
  public InputFile fetch(List<Integer> read) {
    return blob.fetch(spans(read));
  }

  private List<Blob.Span> spans(List<Integer> read) {
    InputFile named = blob.fetch(List.of());
    return read.stream().flatMap(column -> columns.get(column).orElseThrow().leaves(named).stream())
        .flatMap(leaf -> Stream.ofNullable(group.getColumns().get(leaf.chunk()).getMeta_data()))
        .map(chunk -> new Blob.Span(Pages.startOf(chunk), Pages.startOf(chunk) + chunk.getTotal_compressed_size() + SLACK_BYTES)).toList();
  }

  /// Reads slices of one table's files, in one thread's memory.
  public static final class Reader implements AutoCloseable {
    private final RowGroupReader rows;

    public Reader(Workspace workspace) {
      this.rows = new RowGroupReader(List.of(), workspace);
    }

    /// @param fetched what the slice gave for these columns
    public void open(ParquetSlice slice, List<Integer> read, InputFile fetched) {
      rows.open(fetched, slice.group, read.stream().map(column -> slice.columns.get(column).orElseThrow()).toList());
    }

    /// Null after the last row.
    public @Nullable Batch next() {
      return rows.next();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
